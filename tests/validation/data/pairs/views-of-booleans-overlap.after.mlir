gpu.module @m {
  gpu.func @k(%b: memref<4xi1>, %x: i1, %y: i1) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi1>
    gpu.return
  }
}
