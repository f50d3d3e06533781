gpu.module @m {
  gpu.func @k(%b: memref<1xf128>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant 0x3FFF0000000000000000000000000002 : f128
    memref.store %v, %b[%c0] : memref<1xf128>
    gpu.return
  }
}
