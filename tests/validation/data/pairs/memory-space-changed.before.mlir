// EXPECT: not-proved
// WITH: LLVM 22
// The target stores through a shared-memory pointer made from a global address.
gpu.module @m {
  gpu.func @k(%dst: memref<4xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %dst[%c0] : memref<4xf32>
    gpu.return
  }
}
