// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// control: subview with last step 2 under a one-element vector.load
func.func @f(%a: memref<8xi32>) -> vector<1xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.subview %a[1] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2], offset: 1>>
  %c2 = arith.constant 2 : index
  %v = vector.load %s[%c2] : memref<4xi32, strided<[2], offset: 1>>, vector<1xi32>
  return %v : vector<1xi32>
}
