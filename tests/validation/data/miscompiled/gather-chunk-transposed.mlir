// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// Miscompile: dst[r][c] should be src[100*r + c] and becomes src[100*c + r].
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4096xf32>, %dst: memref<8x16xf32>) {
    %s = vector.step : vector<16xindex>
    %k = arith.constant dense<100> : vector<16xindex>
    %o = arith.muli %s, %k : vector<16xindex>
    %m = arith.constant dense<true> : vector<16xi1>
    %v = xegpu.load %src[%o], %m <{chunk_size = 16}> : memref<4096xf32>, vector<16xindex>, vector<16xi1> -> vector<16x16xf32>
    %h = vector.extract_strided_slice %v {offsets = [0, 0], sizes = [8, 16], strides = [1, 1]} : vector<16x16xf32> to vector<8x16xf32>
    %t = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %h, %t[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
