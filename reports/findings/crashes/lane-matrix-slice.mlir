// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault in mlir::printDynamicIndexList
// CLASS: a crash, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: rank 3
#l0 = #xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>
#l1 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#l2 = #xegpu.slice<#xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<64xf32>, %acc: memref<2x16xf32>, %dst: !xegpu.mem_desc<2x16xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<[[[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]], [[32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47], [48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63]]]> : vector<2x2x16xindex>
    %v1 = arith.constant 2 : index
    %v2 = arith.constant 16 : index
    %v3 = vector.create_mask %v1, %v1, %v2 {layout_result_0 = #l0} : vector<2x2x16xi1>
    %v4 = xegpu.load %src[%v0], %v3 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<64xf32>, vector<2x2x16xindex>, vector<2x2x16xi1> -> vector<2x2x16xf32>
    %v5 = xegpu.create_nd_tdesc %acc : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #l1>
    %v6 = xegpu.load_nd %v5[0, 0] <{layout = #l1}> : !xegpu.tensor_desc<2x16xf32, #l1> -> vector<2x16xf32>
    %v7 = vector.multi_reduction <add>, %v4, %v6 {layout_result_0 = #l2} [0] : vector<2x2x16xf32> to vector<2x16xf32>
    %v8 = arith.constant 0 : index
    xegpu.store_matrix %v7, %dst[%v8, %v8] <{layout = #l2}> : vector<2x16xf32>, !xegpu.mem_desc<2x16xf32>, index, index
    gpu.return
  }
}
