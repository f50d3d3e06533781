// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[2, 0] = 3
// ACTUAL: %dst[2, 0] = undefined
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: lane_data above 1, lanes in two dims, partial mask, rank 3
// WITNESS: %dst[2, 0] should be 3, but lane 8 writes undefined (a masked-off position)
// The first op that diverges is arith.select.
// 5 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<lane_layout = [2, 1, 8], lane_data = [1, 2, 1]>
#l1 = #xegpu.layout<lane_layout = [2, 8], lane_data = [2, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<32xf32>, %dst: !xegpu.mem_desc<4x8xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<[[[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12, 13, 14, 15]], [[16, 17, 18, 19, 20, 21, 22, 23], [24, 25, 26, 27, 28, 29, 30, 31]]]> : vector<2x2x8xindex>
    %v1 = vector.constant_mask [1, 1, 5] {layout_result_0 = #l0} : vector<2x2x8xi1>
    %v2 = xegpu.load %src[%v0], %v1 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<32xf32>, vector<2x2x8xindex>, vector<2x2x8xi1> -> vector<2x2x8xf32>
    %v3 = arith.constant {layout_result_0 = #l0} dense<3.0> : vector<2x2x8xf32>
    %v4 = arith.select %v1, %v2, %v3 {layout_result_0 = #l0} : vector<2x2x8xi1>, vector<2x2x8xf32>
    %v5 = vector.shape_cast %v4 {layout_result_0 = #l1} : vector<2x2x8xf32> to vector<4x8xf32>
    %v6 = arith.constant 0 : index
    xegpu.store_matrix %v5, %dst[%v6, %v6] <{layout = #l1}> : vector<4x8xf32>, !xegpu.mem_desc<4x8xf32>, index, index
    gpu.return
  }
}
