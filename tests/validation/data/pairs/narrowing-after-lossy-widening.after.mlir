gpu.module @m {
  gpu.func @k(%a: memref<1xf8E8M0FNU>, %b: memref<1xf8E8M0FNU>) kernel {
    %c0 = arith.constant 0 : index
    %x = memref.load %a[%c0] : memref<1xf8E8M0FNU>
    memref.store %x, %b[%c0] : memref<1xf8E8M0FNU>
    gpu.return
  }
}
