gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    memref.store %i1, %b[%c1] : memref<64xi32>
    gpu.return
  }
}
