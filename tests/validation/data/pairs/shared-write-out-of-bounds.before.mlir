// EXPECT: refuted
// WITH: LLVM 22
// The target writes cells 4 to 7 of a 4-cell shared buffer, where its neighbour may lie.
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %a = memref.alloca() : memref<4xf32, 3>
    %b = memref.alloca() : memref<4xf32, 3>
    %v = vector.load %src[%c0] : memref<4xf32>, vector<4xf32>
    %z = arith.constant dense<0.0> : vector<4xf32>
    vector.store %v, %b[%c0] : memref<4xf32, 3>, vector<4xf32>
    vector.store %z, %a[%c0] : memref<4xf32, 3>, vector<4xf32>
    %w = vector.load %b[%c0] : memref<4xf32, 3>, vector<4xf32>
    vector.store %w, %dst[%c0] : memref<4xf32>, vector<4xf32>
    gpu.return
  }
}
