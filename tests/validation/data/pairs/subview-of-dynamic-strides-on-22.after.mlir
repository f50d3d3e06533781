module {
  func.func @k(%arg0: memref<2x4x33xf32>, %arg1: memref<1xindex>) {
    %c0 = arith.constant 0 : index
    %c33 = arith.constant 33 : index
    memref.store %c33, %arg1[%c0] : memref<1xindex>
    return
  }
}
