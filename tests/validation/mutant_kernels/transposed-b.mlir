// START: subgroup
// SUBGROUPS: 1
// RELEASES: 22 23 24
// A product with a transposed B, which the peephole pass loads as i32.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<8x32xf16>, %b: memref<16x32xf16>, %c: memref<8x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %ta = xegpu.create_nd_tdesc %a : memref<8x32xf16> -> !xegpu.tensor_desc<8x16xf16>
    %x = xegpu.load_nd %ta[%c0, %c16] : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
    %tb = xegpu.create_nd_tdesc %b : memref<16x32xf16> -> !xegpu.tensor_desc<16x16xf16>
    %y = xegpu.load_nd %tb[%c0, %c16] : !xegpu.tensor_desc<16x16xf16> -> vector<16x16xf16>
    %t = vector.transpose %y, [1, 0] : vector<16x16xf16> to vector<16x16xf16>
    %zero = arith.constant dense<0.0> : vector<8x16xf32>
    %d = xegpu.dpas %x, %t, %zero : vector<8x16xf16>, vector<16x16xf16>, vector<8x16xf32> -> vector<8x16xf32>
    %tc = xegpu.create_nd_tdesc %c : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %d, %tc[%c0, %c0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
