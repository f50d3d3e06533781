// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// expand_shape of the last dim under a 2-D transfer_read
func.func @f(%a: memref<2x8xi32>) -> vector<2x4xi32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant -1 : i32
  %s = memref.expand_shape %a [[0], [1, 2]] output_shape [2, 2, 4] : memref<2x8xi32> into memref<2x2x4xi32>
  %v = vector.transfer_read %s[%c0, %c0, %c0], %p {in_bounds = [true, true]} : memref<2x2x4xi32>, vector<2x4xi32>
  return %v : vector<2x4xi32>
}
