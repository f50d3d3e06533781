// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// subview that drops a middle dim under a 2-D vector.load
func.func @f(%a: memref<2x2x4xi32>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.subview %a[0, 0, 0] [2, 1, 4] [1, 1, 1] : memref<2x2x4xi32> to memref<2x4xi32, strided<[8, 1]>>
  %v = vector.load %s[%c0, %c0] : memref<2x4xi32, strided<[8, 1]>>, vector<2x4xi32>
  return %v : vector<2x4xi32>
}
