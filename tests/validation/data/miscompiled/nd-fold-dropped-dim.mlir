// RUN: mlir-opt-22 %s --xegpu-fold-alias-ops
// Miscompile: tile rows move from dim 0 to dim 1.
func.func @dropmid(%a: memref<8x4x16xf32>) -> vector<8x16xf32> {
  %s = memref.subview %a[0, 1, 0] [8, 1, 16] [1, 1, 1] : memref<8x4x16xf32> to memref<8x16xf32, strided<[64, 1], offset: 16>>
  %t = xegpu.create_nd_tdesc %s[0, 0] : memref<8x16xf32, strided<[64, 1], offset: 16>> -> !xegpu.tensor_desc<8x16xf32>
  %v = xegpu.load_nd %t : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
  return %v : vector<8x16xf32>
}
