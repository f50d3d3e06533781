// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 4
// ACTUAL: %dst[0, 1] = 1
// CLASS: bad input accepted, by xegpu-subgroup-distribute of LLVM 22.1.8
// FLAW: the input has a vector.transpose whose layouts give an element to different owners
// CORNERS: lanes in two dims
// WITNESS: %dst[0, 1] should be 4, but lane 1 writes 1
// The first op that diverges is vector.transpose.
// The value should have come from %src[1, 0]; it came from %src[0, 1].
// 12 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<lane_layout = [4, 4], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<4x4xf32>, %dst: !xegpu.mem_desc<4x4xf32>) {
    %v0 = arith.constant 0 : index
    %v1 = xegpu.load_matrix %src[%v0, %v0] <{layout = #l0}> : !xegpu.mem_desc<4x4xf32>, index, index -> vector<4x4xf32>
    %v2 = vector.transpose %v1, [1, 0] {layout_result_0 = #l0} : vector<4x4xf32> to vector<4x4xf32>
    xegpu.store_matrix %v2, %dst[%v0, %v0] <{layout = #l0}> : vector<4x4xf32>, !xegpu.mem_desc<4x4xf32>, index, index
    gpu.return
  }
}
