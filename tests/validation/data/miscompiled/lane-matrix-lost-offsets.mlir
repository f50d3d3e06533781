// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// Under a sliced layout, the store keeps its two dynamic offsets but loses their operands.
#a = #xegpu.slice<#xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 1, 1]>, dims = [2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<8x1xf32>, %dst: !xegpu.mem_desc<8x1xf32>) {
    %c0 = arith.constant 0 : index
    %v = xegpu.load_matrix %src[%c0, %c0] <{layout = #a}> : !xegpu.mem_desc<8x1xf32>, index, index -> vector<8x1xf32>
    xegpu.store_matrix %v, %dst[%c0, %c0] <{layout = #a}> : vector<8x1xf32>, !xegpu.mem_desc<8x1xf32>, index, index
    gpu.return
  }
}
