// EXPECT: proved
// WITH: LLVM 23
// ASSUMING: names no alignment
// An llvm.store with no alignment promises that of its type, and the target stores an i32 at an odd address.
gpu.module @m {
  gpu.func @k(%a: memref<8xi8>) kernel {
    %c1 = arith.constant 1 : index
    %v = arith.constant dense<0> : vector<4xi8>
    vector.store %v, %a[%c1] : memref<8xi8>, vector<4xi8>
    gpu.return
  }
}
