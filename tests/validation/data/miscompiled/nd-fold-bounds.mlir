// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// Miscompile: rows 4..7 were zero padding and become live data.
func.func @bounds(%a: memref<64x64xf32>) -> vector<8x16xf32> {
  %s = memref.subview %a[0, 0] [4, 16] [1, 1] : memref<64x64xf32> to memref<4x16xf32, strided<[64, 1]>>
  %t = xegpu.create_nd_tdesc %s[0, 0] : memref<4x16xf32, strided<[64, 1]>> -> !xegpu.tensor_desc<8x16xf32>
  %v = xegpu.load_nd %t : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
  return %v : vector<8x16xf32>
}
