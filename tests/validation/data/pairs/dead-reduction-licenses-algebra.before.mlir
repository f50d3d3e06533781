// EXPECT: refuted
// WITH: LLVM 22
// The source stores 0 and the target stores x; a dead reduction in the target allows nothing.
gpu.module @m {
  gpu.func @k(%dst: memref<1xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %big = arith.constant 1.0e30 : f32
    %neg = arith.constant -1.0e30 : f32
    %s = arith.addf %x, %big : f32
    %r = arith.addf %s, %neg : f32
    memref.store %r, %dst[%c0] : memref<1xf32>
    gpu.return
  }
}
