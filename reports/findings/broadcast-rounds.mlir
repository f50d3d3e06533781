// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[2, 0] = 0
// ACTUAL: %dst[2, 0] is never written
// CLASS: wrong code from sound input, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[2, 0] should be 0, but is never written
// The first op that diverges is vector.broadcast.
// The layout gives this cell to subgroup 0, in round 1.
// The value should have come from %src[0].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1], sg_data = [2]>
#l1 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<2xf32>, %dst: memref<4x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0] <{layout = #l0}> : !xegpu.tensor_desc<2xf32, #l0> -> vector<2xf32>
    %v2 = vector.broadcast %v1 {layout_result_0 = #l1} : vector<2xf32> to vector<4x2xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l1>
    xegpu.store_nd %v2, %v3[0, 0] <{layout = #l1}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l1>
    gpu.return
  }
}
