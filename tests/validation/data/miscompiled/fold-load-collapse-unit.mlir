// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// Miscompile: the row stride goes from 16 to 4.
func.func @f(%a: memref<2x1x4xi32, strided<[16, 4, 1]>>) -> vector<2x4xi32> {
 %c0 = arith.constant 0 : index
 %s = memref.collapse_shape %a [[0, 1], [2]] : memref<2x1x4xi32, strided<[16, 4, 1]>> into memref<2x4xi32, strided<[16, 1]>>
 %v = vector.load %s[%c0, %c0] : memref<2x4xi32, strided<[16, 1]>>, vector<2x4xi32>
 return %v : vector<2x4xi32> }
