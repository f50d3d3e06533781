gpu.module @m {
  gpu.func @k(%b: memref<256xi8>) kernel {
    %c0 = arith.constant 0 : index
    %z = arith.constant dense<0> : vector<256xi8>
    vector.store %z, %b[%c0] : memref<256xi8>, vector<256xi8>
    gpu.return
  }
}
