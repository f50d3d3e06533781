// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0, 2] = 8
// ACTUAL: %dst[0, 2] = 2
// CLASS: invalid input accepted, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INVALID: the input has a vector.transpose whose layouts give an element to different owners
// WITNESS: %dst[0, 2] should be 8, but subgroup 1 writes 2
// The first op that diverges is vector.transpose.
// The value should have come from %src[2, 0]; it came from %src[0, 2].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x4xf32, #l0> -> vector<4x4xf32>
    %2 = vector.transpose %1, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
    %3 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    xegpu.store_nd %2, %3[0, 0] <{layout = #l0}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l0>
    gpu.return
  }
}
