// RUN: mlir-opt %s --fold-memref-alias-ops
// Only dimension 2 can be dropped, but the pass drops dimension 0, and so indexes dimension 2 by %i.
func.func @k(%m: memref<?x?x?x?x8xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[0, 0, 0, 0, 0] [1, 4, 1, 2, 8] [1, 1, 1, 1, 1]
    : memref<?x?x?x?x8xf32> to memref<1x4x2x8xf32, strided<[?, ?, 8, 1]>>
  %r = memref.load %v[%c0, %i, %c0, %c0] : memref<1x4x2x8xf32, strided<[?, ?, 8, 1]>>
  return %r : f32
}
