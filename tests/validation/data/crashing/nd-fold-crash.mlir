// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// Crash: create_nd_tdesc without offsets on a subview.
func.func @nooff(%a: memref<64x64xf32>) -> vector<8x16xf32> {
  %s = memref.subview %a[8, 16] [16, 32] [1, 1] : memref<64x64xf32> to memref<16x32xf32, strided<[64, 1], offset: 528>>
  %t = xegpu.create_nd_tdesc %s : memref<16x32xf32, strided<[64, 1], offset: 528>> -> !xegpu.tensor_desc<8x16xf32>
  %v = xegpu.load_nd %t[0, 0] : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
  return %v : vector<8x16xf32>
}
