// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// Correct: a chunk of 4 per lane.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4096xf32>, %dst: memref<4096xf32>) {
    %s = vector.step {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %o = arith.muli %s, %s {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %t = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} dense<100> : vector<16xindex>
    %m = arith.cmpi ult, %o, %t {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : vector<16xindex>
    %v = xegpu.load %src[%o], %m <{chunk_size = 4, layout = #xegpu.layout<lane_layout = [16,1], lane_data = [1,1]>}> : memref<4096xf32>, vector<16xindex>, vector<16xi1> -> vector<16x4xf32>
    xegpu.store %v, %dst[%o], %m <{chunk_size = 4, layout = #xegpu.layout<lane_layout = [16,1], lane_data = [1,1]>}> : vector<16x4xf32>, memref<4096xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
