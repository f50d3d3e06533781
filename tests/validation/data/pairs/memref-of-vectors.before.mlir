// EXPECT: not-proved
// WITH: LLVM 23
// Elements 0 and 1 are whole vectors that do not overlap, and the target drops the first store.
gpu.module @m {
  gpu.func @k(%b: memref<4xvector<2xi32>>, %v: vector<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    memref.store %v, %b[%c0] : memref<4xvector<2xi32>>
    memref.store %v, %b[%c1] : memref<4xvector<2xi32>>
    gpu.return
  }
}
