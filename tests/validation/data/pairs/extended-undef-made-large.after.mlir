gpu.module @m {
  gpu.func @k(%a: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant 1000 : i32
    memref.store %v, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
