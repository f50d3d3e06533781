// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// subview with last step 2 under a vector.maskedload
func.func @f(%a: memref<8xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.subview %a[0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  %m = arith.constant dense<[true, true, true, false]> : vector<4xi1>
  %z = arith.constant dense<-1> : vector<4xi32>
  %v = vector.maskedload %s[%c0], %m, %z : memref<4xi32, strided<[2]>>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %v : vector<4xi32>
}
