// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// Miscompile: the B operand arrives transposed.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<8x16xf16>, %src: memref<4096xf16>, %dst: memref<8x16xf32>) {
    %s = vector.step : vector<16xindex>
    %k = arith.constant dense<128> : vector<16xindex>
    %o = arith.muli %s, %k : vector<16xindex>
    %m = arith.constant dense<true> : vector<16xi1>
    %b = xegpu.load %src[%o], %m <{chunk_size = 16}> : memref<4096xf16>, vector<16xindex>, vector<16xi1> -> vector<16x16xf16>
    %ta = xegpu.create_nd_tdesc %a : memref<8x16xf16> -> !xegpu.tensor_desc<8x16xf16>
    %va = xegpu.load_nd %ta[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
    %d = xegpu.dpas %va, %b : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    %t = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %d, %t[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
