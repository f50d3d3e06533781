// EXPECT: not-refuted
// WITH: LLVM 23
// An index cast of the offsets changes nothing.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %o = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
    %m = arith.constant dense<true> : vector<4xi1>
    %p = ub.poison : vector<4xi32>
    %v = vector.gather %a[%c8][%o], %m, %p : memref<64xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.store %v, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.return
  }
}
