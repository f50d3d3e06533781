gpu.module @m {
  gpu.func @k(%b: memref<1x1xi8>, %x: vector<1x1xi8>, %y: vector<1x1xi8>) kernel {
    %c0 = arith.constant 0 : index
    vector.store %y, %b[%c0, %c0] : memref<1x1xi8>, vector<1x1xi8>
    gpu.return
  }
}
