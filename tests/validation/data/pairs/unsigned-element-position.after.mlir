gpu.module @m {
  gpu.func @k(%a: memref<256xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<256xi32>, vector<256xi32>
    %at = arith.constant 3 : i8
    %r = llvm.extractelement %v[%at : i8] : vector<256xi32>
    memref.store %r, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
