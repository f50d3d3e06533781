// EXPECT: not-proved
// WITH: LLVM 24
// Rounding downward, +0 minus +0 is -0, so the subtraction is not the identity.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f32
    %r = arith.subf %x, %zero downward : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
