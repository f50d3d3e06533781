gpu.module @m {
  gpu.func @k(%a: memref<4xi32, 3>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32, 3> -> index
    memref.store %i, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
