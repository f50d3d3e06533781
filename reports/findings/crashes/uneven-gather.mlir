// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: a diagnostic
// ACTUAL: segmentation fault in mlir::detail::TileOffsetRangeImpl::TileOffsetRangeImpl
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a layout that does not divide its shape
// CORNERS: not a power of two, rounds
#l0 = #xegpu.layout<sg_layout = [4], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<17xf32>, %dst: memref<17xf32>) {
    %v0 = vector.step {layout_result_0 = #l0} : vector<17xindex>
    %v1 = arith.constant 17 : index
    %v2 = vector.create_mask %v1 {layout_result_0 = #l0} : vector<17xi1>
    %v3 = xegpu.load %src[%v0], %v2 <{chunk_size = 1 : i64, layout = #l0}> {layout_result_0 = #l0} : memref<17xf32>, vector<17xindex>, vector<17xi1> -> vector<17xf32>
    %v4 = vector.step {layout_result_0 = #l0} : vector<17xindex>
    %v5 = vector.create_mask %v1 {layout_result_0 = #l0} : vector<17xi1>
    xegpu.store %v3, %dst[%v4], %v5 <{chunk_size = 1 : i64, layout = #l0}> {layout_operand_0 = #l0, layout_operand_2 = #l0, layout_operand_3 = #l0} : vector<17xf32>, memref<17xf32>, vector<17xindex>, vector<17xi1>
    gpu.return
  }
}
