// EXPECT: proved
// WITH: LLVM 22
// truncf names its rounding mode in both.
gpu.module @m {
  gpu.func @k(%dst: memref<f16>, %x: f32) kernel {
    %dead = arith.constant 1 : index
    %r = arith.truncf %x to_nearest_even : f32 to f16
    memref.store %r, %dst[] : memref<f16>
    gpu.return
  }
}
