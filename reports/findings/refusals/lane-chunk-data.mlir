// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: 'xegpu.store' op value elements must match chunk size 2
// CLASS: sound input refused, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: chunks, lane_data above 1
#l0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [2, 1]>
#l1 = #xegpu.layout<lane_layout = [16], lane_data = [2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<32x2xf32>, %dst: memref<64xf32>) {
    %v0 = arith.constant 0 : index
    %v1 = xegpu.load_matrix %src[%v0, %v0] <{layout = #l0}> : !xegpu.mem_desc<32x2xf32>, index, index -> vector<32x2xf32>
    %v2 = vector.step {layout_result_0 = #l1} : vector<32xindex>
    %v3 = arith.constant {layout_result_0 = #l1} dense<2> : vector<32xindex>
    %v4 = arith.muli %v2, %v3 {layout_result_0 = #l1} : vector<32xindex>
    %v5 = arith.constant 32 : index
    %v6 = vector.create_mask %v5 {layout_result_0 = #l1} : vector<32xi1>
    xegpu.store %v1, %dst[%v4], %v6 <{chunk_size = 2 : i64, layout = #l0}> {layout_operand_0 = #l0, layout_operand_2 = #l1, layout_operand_3 = #l1} : vector<32x2xf32>, memref<64xf32>, vector<32xindex>, vector<32xi1>
    gpu.return
  }
}
