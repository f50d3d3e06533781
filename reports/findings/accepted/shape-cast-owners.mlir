// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0, 1] = 0
// ACTUAL: %dst[0, 1] = 1
// CLASS: bad input accepted, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a vector.shape_cast whose layouts give an element to different owners
// CORNERS: rank 3, unit dim
// WITNESS: %dst[0, 1] should be 0, but subgroup 0 writes 1
// The first op that diverges is vector.shape_cast.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 2, 1], sg_data = [1, 1, 4], order = [1, 0, 2]>
#l1 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2], order = [0, 1]>
#l2 = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 2], order = [1, 0]>
gpu.module @m {
  gpu.func @k(%dst: memref<4x2xf32>) {
    %v0 = vector.constant_mask [1, 1, 3] {layout_result_0 = #l0} : vector<1x2x4xi1>
    %v1 = arith.uitofp %v0 {layout_result_0 = #l0} : vector<1x2x4xi1> to vector<1x2x4xf32>
    %v2 = vector.shape_cast %v1 {layout_result_0 = #l1} : vector<1x2x4xf32> to vector<2x4xf32>
    %v3 = vector.transpose %v2, [1, 0] {layout_result_0 = #l2} : vector<2x4xf32> to vector<4x2xf32>
    %v4 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l2>
    xegpu.store_nd %v3, %v4[0, 0] <{layout = #l2}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l2>
    gpu.return
  }
}
