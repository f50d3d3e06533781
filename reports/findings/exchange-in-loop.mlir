// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[2, 0] = 2028
// ACTUAL: %dst[2, 0] = 2032
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: loop, order, padding, run-time offsets
// WITNESS: %dst[2, 0] should be 2028, but subgroup 2 writes 2032
// The first op that diverges is xegpu.load_matrix.
// The value should have come from %src[2, 0], %acc[2, 0], %src[3, 0]; it came from %acc[2, 0], %src[3, 0].
// Subgroups race for it, and here, between barriers, each subgroup runs to the end before the next starts.
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: subgroups run in any order between barriers
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#l1 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2], order = [0, 1]>
gpu.module @m {
  gpu.func @k(%acc: memref<4x4xf32>, %src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %0 = xegpu.create_nd_tdesc %acc : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x4xf32, #l0> -> vector<4x4xf32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2 = scf.for %arg3 = %c0 to %c2 step %c1 iter_args(%arg4 = %1) -> (vector<4x4xf32>) {
      %4 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l1>
      %5 = xegpu.load_nd %4[%arg3, 0] <{layout = #l1}> : !xegpu.tensor_desc<4x4xf32, #l1> -> vector<4x4xf32>
      %alloca = memref.alloca() : memref<64xi8, 3>
      %6 = xegpu.create_mem_desc %alloca : memref<64xi8, 3> -> !xegpu.mem_desc<4x4xf32>
      xegpu.store_matrix %5, %6[0, 0] <{layout = #l1}> : vector<4x4xf32>, !xegpu.mem_desc<4x4xf32>
      gpu.barrier
      %7 = xegpu.load_matrix %6[0, 0] <{layout = #l0}> : !xegpu.mem_desc<4x4xf32> -> vector<4x4xf32>
      %8 = arith.addf %arg4, %7 : vector<4x4xf32>
      scf.yield %8 : vector<4x4xf32>
    }
    %3 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    xegpu.store_nd %2, %3[0, 0] <{layout = #l0}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l0>
    gpu.return
  }
}
