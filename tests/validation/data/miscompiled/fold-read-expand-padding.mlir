// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// expand_shape under a transfer_read that needs padding
func.func @f(%a: memref<8xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<8xi32> into memref<2x4xi32>
  %c2 = arith.constant 2 : index
  %v = vector.transfer_read %s[%c0, %c2], %p : memref<2x4xi32>, vector<4xi32>
  return %v : vector<4xi32>
}
