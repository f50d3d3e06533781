// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[2] = 3
// ACTUAL: %dst[2] is never written
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[2] should be 3, but is never written
// The first op that diverges is arith.constant.
// The layout gives this cell to subgroup 0, in round 1.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%dst: memref<4xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<3.0> : vector<4xf32>
    %v1 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
    xegpu.store_nd %v0, %v1[0] <{layout = #l0}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l0>
    gpu.return
  }
}
