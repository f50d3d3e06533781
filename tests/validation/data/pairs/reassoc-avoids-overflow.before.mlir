// EXPECT: not-refuted
// WITH: LLVM 23
// reassoc allows (x * c) * d to be x * (c * d), which does not overflow.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %big = arith.constant 0x7E800000 : f32
    %small = arith.constant 0x00800000 : f32
    %p = arith.mulf %x, %big fastmath<reassoc> : f32
    %r = arith.mulf %p, %small fastmath<reassoc> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
