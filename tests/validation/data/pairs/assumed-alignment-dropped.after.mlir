gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
