// EXPECT: not-proved
// WITH: LLVM 22
// The target promises 16-byte alignment at two addresses 4 bytes apart, which is undefined behaviour.
gpu.module @m {
  gpu.func @k(%src: memref<32xf32>, %dst: memref<32xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = vector.load %src[%c0] : memref<32xf32>, vector<4xf32>
    %w = vector.load %src[%c1] : memref<32xf32>, vector<4xf32>
    %r = arith.addf %v, %w : vector<4xf32>
    vector.store %r, %dst[%c0] : memref<32xf32>, vector<4xf32>
    gpu.return
  }
}
