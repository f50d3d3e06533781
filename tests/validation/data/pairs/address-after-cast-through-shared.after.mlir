gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %s = memref.memory_space_cast %a : memref<4xi32> to memref<4xi32, 3>
    %h = memref.memory_space_cast %s : memref<4xi32, 3> to memref<4xi32>
    %i = memref.extract_aligned_pointer_as_index %h : memref<4xi32> -> index
    memref.store %i, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
