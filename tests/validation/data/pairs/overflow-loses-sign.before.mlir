// EXPECT: refuted
// WITH: LLVM 22
// Sinh(-1000) is -inf, and the target stores +inf.
gpu.module @m {
  gpu.func @k(%dst: memref<1xf32>) kernel {
    %c0 = arith.constant 0 : index
    %x = arith.constant -1000.0 : f32
    %r = math.sinh %x : f32
    memref.store %r, %dst[%c0] : memref<1xf32>
    gpu.return
  }
}
