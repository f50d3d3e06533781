gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %g = memref.memory_space_cast %a : memref<4xi32> to memref<4xi32, 1>
    memref.store %x, %g[%c0] : memref<4xi32, 1>
    gpu.return
  }
}
