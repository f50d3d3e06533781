gpu.module @m {
  gpu.func @k(%a: memref<4xi32, 1>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %g = memref.memory_space_cast %a : memref<4xi32, 1> to memref<4xi32>
    %s = memref.memory_space_cast %g : memref<4xi32> to memref<4xi32, 3>
    %h = memref.memory_space_cast %s : memref<4xi32, 3> to memref<4xi32>
    memref.store %x, %h[%c0] : memref<4xi32>
    gpu.return
  }
}
