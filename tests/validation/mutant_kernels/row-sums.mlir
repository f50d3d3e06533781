// START: subgroup
// SUBGROUPS: 1
// RELEASES: 23 24
// A reduction across lanes, whose result every lane uses.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16xf32>, %dst: memref<16xf32>) kernel {
    %i = vector.step : vector<16xindex>
    %all = arith.constant dense<true> : vector<16xi1>
    %v = xegpu.load %src[%i], %all : memref<16xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    %zero = arith.constant 0.0 : f32
    %s = vector.multi_reduction <add>, %v, %zero [0] : vector<16xf32> to f32
    %b = vector.broadcast %s : f32 to vector<16xf32>
    %d = arith.subf %v, %b : vector<16xf32>
    xegpu.store %d, %dst[%i], %all : vector<16xf32>, memref<16xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
