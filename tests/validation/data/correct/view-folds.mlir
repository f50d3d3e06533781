// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// Views at unknown offsets, under accesses that they do not disturb.
func.func @subview(%a: memref<16x?xf32>, %i: index, %j: index, %step: index, %v: vector<4xf32>) {
  %s = memref.subview %a[%i, 2] [4, 8] [%step, 1] : memref<16x?xf32> to memref<4x8xf32, strided<[?, 1], offset: ?>>
  vector.store %v, %s[%j, %i] : memref<4x8xf32, strided<[?, 1], offset: ?>>, vector<4xf32>
  return
}
func.func @collapse(%a: memref<3x5x8xi32>, %i: index, %j: index) -> vector<4xi32> {
  %s = memref.collapse_shape %a [[0, 1], [2]] : memref<3x5x8xi32> into memref<15x8xi32>
  %v = vector.load %s[%i, %j] : memref<15x8xi32>, vector<4xi32>
  return %v : vector<4xi32>
}
func.func @expand(%a: memref<15x8xi32>, %i: index, %j: index, %k: index) -> i32 {
  %s = memref.expand_shape %a [[0, 1], [2]] output_shape [3, 5, 8] : memref<15x8xi32> into memref<3x5x8xi32>
  %v = memref.load %s[%i, %j, %k] : memref<3x5x8xi32>
  return %v : i32
}
func.func @transfer(%a: memref<8x8x8xf32>, %b: memref<8x8xf32>, %i: index, %mask: vector<2x4xi1>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 7.0 : f32
  %s = memref.subview %a[1, 2, %i] [1, 4, 4] [1, 1, 1] : memref<8x8x8xf32> to memref<4x4xf32, strided<[8, 1], offset: ?>>
  %v = vector.transfer_read %s[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(y, x) -> (x, y)>} : memref<4x4xf32, strided<[8, 1], offset: ?>>, vector<2x4xf32>
  vector.transfer_write %v, %b[%i, %i], %mask : vector<2x4xf32>, memref<8x8xf32>
  return
}
