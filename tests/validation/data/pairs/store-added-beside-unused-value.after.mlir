gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %v = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
    memref.store %i1, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
