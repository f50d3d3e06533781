gpu.module @m {
  gpu.func @k(%b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    memref.store %c16, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
