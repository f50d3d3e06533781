// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0] = 11024
// ACTUAL: %dst[0] = 11028
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: loop, padding, reduction across ids, run-time offsets, slice
// WITNESS: %dst[0] should be 11024, but subgroup 1 writes 11028
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 0], %acc[0], %acc2[0], %src[1, 0] and 2 more cells; it came from %acc[0], %src[1, 0], %src[2, 0], %src[3, 0] and 1 more cells.
// Subgroups race for it, and here, between barriers, each subgroup runs to the end before the next starts.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: subgroups run in any order between barriers
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%acc: memref<2xf32>, %src: memref<4x2xf32>, %acc2: memref<2xf32>, %dst: memref<2xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %0 = xegpu.create_nd_tdesc %acc : memref<2xf32> -> !xegpu.tensor_desc<2xf32>
    %1 = xegpu.load_nd %0[0] : !xegpu.tensor_desc<2xf32> -> vector<2xf32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2 = scf.for %arg4 = %c0 to %c2 step %c1 iter_args(%arg5 = %1) -> (vector<2xf32>) {
      %4 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32>
      %5 = xegpu.load_nd %4[%arg4, 0] : !xegpu.tensor_desc<4x2xf32> -> vector<4x2xf32>
      %6 = xegpu.create_nd_tdesc %acc2 : memref<2xf32> -> !xegpu.tensor_desc<2xf32>
      %7 = xegpu.load_nd %6[0] : !xegpu.tensor_desc<2xf32> -> vector<2xf32>
      %8 = vector.multi_reduction <add>, %5, %7 [0] : vector<4x2xf32> to vector<2xf32>
      %9 = arith.addf %arg5, %8 : vector<2xf32>
      scf.yield %9 : vector<2xf32>
    }
    %3 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    xegpu.store_nd %2, %3[0] <{layout = #l1}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l1>
    gpu.return
  }
}
