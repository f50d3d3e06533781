// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0] = 1001
// ACTUAL: %dst[0] = 1009
// CLASS: invalid input accepted, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INVALID: the input has a vector.multi_reduction whose layouts give an element to different owners
// FEATURES: order, reduction over copies, slice, wrap-around
// WITNESS: %dst[0] should be 1001, but subgroup 1 writes 1009
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 0], %src[0, 1], %acc[0]; it came from %src[2, 0], %src[2, 1], %acc[0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#l2 = #xegpu.slice<#l1, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<4x2xf32>, %acc: memref<4xf32>, %dst: memref<4xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %2 = xegpu.create_nd_tdesc %acc : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l2>
    %3 = xegpu.load_nd %2[0] <{layout = #l2}> : !xegpu.tensor_desc<4xf32, #l2> -> vector<4xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [1] : vector<4x2xf32> to vector<4xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l2>
    xegpu.store_nd %4, %5[0] <{layout = #l2}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l2>
    gpu.return
  }
}
