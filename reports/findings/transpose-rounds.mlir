// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 2] = 8
// ACTUAL: %dst[0, 2] = 2
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rounds, rounds in two dims
// WITNESS: %dst[0, 2] should be 8, but subgroup 0, in round 1, writes 2
// The first op that diverges is vector.transpose.
// The value should have come from %src[2, 0]; it came from %src[0, 2].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2], order = [1, 0]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4xf32>, %dst: memref<4x4xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x4xf32, #l0> -> vector<4x4xf32>
    %v2 = vector.transpose %v1, [1, 0] {layout_result_0 = #l1} : vector<4x4xf32> to vector<4x4xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l1>
    xegpu.store_nd %v2, %v3[0, 0] <{layout = #l1}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l1>
    gpu.return
  }
}
