// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0] = 1006
// ACTUAL: %dst[0] = 1001
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: reduction over own rounds, rounds
// WITNESS: %dst[0] should be 1006, but subgroup 0 writes 1001
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 2], %src[0, 3], %acc[0], %src[0, 0] and 1 more cells; it came from %src[0, 0], %src[0, 1], %acc[0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<2x4xf32>, %acc: memref<2xf32>, %dst: memref<2xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf32, #l0> -> vector<2x4xf32>
    %2 = xegpu.create_nd_tdesc %acc : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    %3 = xegpu.load_nd %2[0] <{layout = #l1}> : !xegpu.tensor_desc<2xf32, #l1> -> vector<2xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [1] : vector<2x4xf32> to vector<2xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    xegpu.store_nd %4, %5[0] <{layout = #l1}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l1>
    gpu.return
  }
}
