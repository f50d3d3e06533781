// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0] = 2012
// ACTUAL: %dst[0] = 0
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: loop, rounds
// WITNESS: %dst[0] should be 2012, but subgroup 0 writes 0
// The first op that diverges is scf.for.
// The value should have come from %acc[1, 0], %src[1, 0]; it came from no cell of memory.
// 6 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [1, 2]>
#l1 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%acc: memref<2x4xf32>, %src: memref<2x4xf32>, %dst: !xegpu.mem_desc<4xf32>) {
    %0 = xegpu.create_nd_tdesc %acc : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf32, #l0> -> vector<2x4xf32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2 = scf.for %arg3 = %c0 to %c2 step %c1 iter_args(%arg4 = %1) -> (vector<2x4xf32>) {
      %4 = xegpu.create_nd_tdesc %src : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l0>
      %5 = xegpu.load_nd %4[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf32, #l0> -> vector<2x4xf32>
      %6 = arith.addf %arg4, %5 : vector<2x4xf32>
      scf.yield %6 : vector<2x4xf32>
    }
    %3 = vector.extract %2[1] : vector<4xf32> from vector<2x4xf32>
    xegpu.store_matrix %3, %dst[0] <{layout = #l1}> : vector<4xf32>, !xegpu.mem_desc<4xf32>
    gpu.return
  }
}
