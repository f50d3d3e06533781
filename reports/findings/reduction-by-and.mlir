// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0] = 8
// ACTUAL: %dst[0] = 0
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: reduction by and
// WITNESS: %dst[0] should be 8, but subgroup 0 writes 0
// The first op that diverges is vector.multi_reduction.
// The value should have come from %acc[0], %src[0, 0], %src[1, 0]; it came from %src[0, 0], %src[1, 0], %acc[0].
// Before the run, the arguments hold small scrambled values (seed 1).
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<2x2xi32>, %acc: memref<2xi32>, %dst: memref<2xi32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<2x2xi32> -> !xegpu.tensor_desc<2x2xi32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x2xi32, #l0> -> vector<2x2xi32>
    %2 = xegpu.create_nd_tdesc %acc : memref<2xi32> -> !xegpu.tensor_desc<2xi32, #l1>
    %3 = xegpu.load_nd %2[0] <{layout = #l1}> : !xegpu.tensor_desc<2xi32, #l1> -> vector<2xi32>
    %4 = vector.multi_reduction <and>, %1, %3 [0] : vector<2x2xi32> to vector<2xi32>
    %5 = xegpu.create_nd_tdesc %dst : memref<2xi32> -> !xegpu.tensor_desc<2xi32, #l1>
    xegpu.store_nd %4, %5[0] <{layout = #l1}> : vector<2xi32>, !xegpu.tensor_desc<2xi32, #l1>
    gpu.return
  }
}
