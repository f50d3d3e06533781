// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute --canonicalize
// Miscompile: both subgroups copy columns 0..3; columns 4..7 are never copied.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: ui64, %dst: ui64) {
    %s = vector.step {layout_result_0 = #xegpu.layout<sg_layout = [2], sg_data = [16]>} : vector<16xindex>
    %k = arith.constant {layout_result_0 = #xegpu.layout<sg_layout = [2], sg_data = [16]>} dense<100> : vector<16xindex>
    %o = arith.muli %s, %k {layout_result_0 = #xegpu.layout<sg_layout = [2], sg_data = [16]>} : vector<16xindex>
    %m = arith.constant {layout_result_0 = #xegpu.layout<sg_layout = [2], sg_data = [16]>} dense<true> : vector<16xi1>
    %v = xegpu.load %src[%o], %m <{chunk_size = 8, layout = #xegpu.layout<sg_layout = [1, 2], sg_data = [16, 4]>}> : ui64, vector<16xindex>, vector<16xi1> -> vector<16x8xf32>
    xegpu.store %v, %dst[%o], %m <{chunk_size = 8, layout = #xegpu.layout<sg_layout = [1, 2], sg_data = [16, 4]>}> : vector<16x8xf32>, ui64, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
