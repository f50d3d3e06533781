// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[9] = 1
// ACTUAL: %dst[9] = 0
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: rounds
// WITNESS: %dst[9] should be 1, but lane 9 writes 0
// The first op that diverges is vector.constant_mask.
// 14 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
#l0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%dst: memref<32xf32>) {
    %v0 = vector.constant_mask [17] {layout_result_0 = #l0} : vector<32xi1>
    %v1 = arith.uitofp %v0 {layout_result_0 = #l0} : vector<32xi1> to vector<32xf32>
    %v2 = xegpu.create_nd_tdesc %dst : memref<32xf32> -> !xegpu.tensor_desc<32xf32, #l0>
    xegpu.store_nd %v1, %v2[0] <{layout = #l0}> : vector<32xf32>, !xegpu.tensor_desc<32xf32, #l0>
    gpu.return
  }
}
