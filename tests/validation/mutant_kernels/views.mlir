// START: views
// SUBGROUPS: 1
// RELEASES: 22 23 24
// Accesses through a subview, an expanded shape and a collapsed shape.
!window = memref<4x8xf32, strided<[32, 1], offset: ?>>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<8x16xf32>, %flat: memref<32xf32>, %dst: memref<2x4x8xf32>, %i: index) kernel {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %row = arith.remui %i, %c4 : index
    %window = memref.subview %src[1, %c4] [4, 8] [2, 1] : memref<8x16xf32> to !window
    %v = vector.load %window[%row, %c2] : !window, vector<4xf32>
    %square = memref.expand_shape %flat [[0, 1]] output_shape [4, 8] : memref<32xf32> into memref<4x8xf32>
    %x = memref.load %square[%row, %c1] : memref<4x8xf32>
    %xs = vector.broadcast %x : f32 to vector<4xf32>
    %p = arith.mulf %v, %xs : vector<4xf32>
    %rows = memref.collapse_shape %dst [[0, 1], [2]] : memref<2x4x8xf32> into memref<8x8xf32>
    %below = arith.addi %row, %c2 : index
    vector.store %p, %rows[%below, %c4] : memref<8x8xf32>, vector<4xf32>
    memref.store %x, %rows[%below, %c1] : memref<8x8xf32>
    gpu.return
  }
}
