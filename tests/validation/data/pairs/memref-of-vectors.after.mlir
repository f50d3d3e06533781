gpu.module @m {
  gpu.func @k(%b: memref<4xvector<2xi32>>, %v: vector<2xi32>) kernel {
    %c1 = arith.constant 1 : index
    memref.store %v, %b[%c1] : memref<4xvector<2xi32>>
    gpu.return
  }
}
