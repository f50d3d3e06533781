gpu.module @m {
  gpu.func @k(%a: memref<4xi24>, %b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    memref.store %c0, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
