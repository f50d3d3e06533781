// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// Correct: offsets and mask known only at run time.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%idx: memref<16xi32>, %src: memref<4096xf32>, %dst: memref<16xf32>) {
    %lane = vector.step : vector<16xindex>
    %all = arith.constant dense<true> : vector<16xi1>
    %i = xegpu.load %idx[%lane], %all : memref<16xi32>, vector<16xindex>, vector<16xi1> -> vector<16xi32>
    %o = arith.index_cast %i : vector<16xi32> to vector<16xindex>
    %n = arith.constant dense<4096> : vector<16xindex>
    %m = arith.cmpi ult, %o, %n : vector<16xindex>
    %v = xegpu.load %src[%o], %m : memref<4096xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    xegpu.store %v, %dst[%lane], %m : vector<16xf32>, memref<16xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
