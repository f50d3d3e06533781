// EXPECT: not-refuted
// WITH: LLVM 23
// Under fast, x * 0 is 0.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f32
    %r = arith.mulf %x, %zero fastmath<fast> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
