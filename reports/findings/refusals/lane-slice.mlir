// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: 'vector.shape_cast' op has different number of elements at source (2) and result (4)
// CLASS: sound input refused, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: lanes in two dims, rounds
#l0 = #xegpu.layout<lane_layout = [2, 8], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<4x8xf32>, %dst: !xegpu.mem_desc<2x8xf32>) {
    %v0 = arith.constant 0 : index
    %v1 = xegpu.load_matrix %src[%v0, %v0] <{layout = #l0}> : !xegpu.mem_desc<4x8xf32>, index, index -> vector<4x8xf32>
    %v2 = vector.extract_strided_slice %v1 {offsets = [0, 0], sizes = [2, 8], strides = [1, 1], layout_result_0 = #l0} : vector<4x8xf32> to vector<2x8xf32>
    xegpu.store_matrix %v2, %dst[%v0, %v0] <{layout = #l0}> : vector<2x8xf32>, !xegpu.mem_desc<2x8xf32>, index, index
    gpu.return
  }
}
