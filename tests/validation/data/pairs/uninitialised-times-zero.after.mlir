gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i9 = arith.constant 9 : i32
    %s = memref.alloca() : memref<4xi32, 3>
    memref.store %i9, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
