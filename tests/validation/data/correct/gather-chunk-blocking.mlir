// RUN: mlir-opt-22 %s --xegpu-blocking
// Correct: blocking splits the chunk and shifts the offsets.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: ui64) -> vector<32x4xf32> {
    %o = vector.step : vector<32xindex>
    %m = vector.constant_mask [20] : vector<32xi1>
    %v = xegpu.load %src[%o], %m <{chunk_size = 4, layout = #xegpu.layout<inst_data = [16, 2]>}> : ui64, vector<32xindex>, vector<32xi1> -> vector<32x4xf32>
    gpu.return %v : vector<32x4xf32>
  }
}
