gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    %s = memref.alloca() : memref<4xi32, 3>
    memref.store %i1, %s[%c0] : memref<4xi32, 3>
    memref.store %i2, %s[%c0] : memref<4xi32, 3>
    %x = memref.load %s[%c0] : memref<4xi32, 3>
    memref.store %x, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
