// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0, 2] = 2
// ACTUAL: %dst[0, 2] = 8
// CLASS: invalid input accepted, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INVALID: the input has a descriptor whose layout is not that of its access
// FEATURES: order
// WITNESS: %dst[0, 2] should be 2, but subgroup 1 writes 8
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[0, 2]; it came from %src[2, 0].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l1}> : !xegpu.tensor_desc<4x4xf32, #l0> -> vector<4x4xf32>
    %2 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l1>
    xegpu.store_nd %1, %2[0, 0] <{layout = #l1}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l1>
    gpu.return
  }
}
