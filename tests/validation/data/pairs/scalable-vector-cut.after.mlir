gpu.module @m {
  gpu.func @k(%b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant dense<1> : vector<4xi32>
    vector.store %v, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.return
  }
}
