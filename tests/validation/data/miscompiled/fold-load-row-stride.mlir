// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// subview with row step 2 under a 2-D vector.load
memref.global "private" constant @g : memref<4x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]]>
func.func @f(%a: memref<4x4xi32>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.subview %a[0, 0] [2, 4] [2, 1] : memref<4x4xi32> to memref<2x4xi32, strided<[8, 1]>>
  %v = vector.load %s[%c0, %c0] : memref<2x4xi32, strided<[8, 1]>>, vector<2x4xi32>
  return %v : vector<2x4xi32>
}
func.func @main() {
  %a = memref.get_global @g : memref<4x4xi32>
  %v = call @f(%a) : (memref<4x4xi32>) -> vector<2x4xi32>
  vector.print %v : vector<2x4xi32>
  return
}
