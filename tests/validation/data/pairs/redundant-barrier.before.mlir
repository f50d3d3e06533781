// EXPECT: proved
// WITH: LLVM 22
// One of two adjacent barriers is removed.
gpu.module @m {
  gpu.func @k(%dst: memref<f32>, %x: f32) kernel {
    memref.store %x, %dst[] : memref<f32>
    gpu.barrier
    gpu.barrier
    gpu.return
  }
}
