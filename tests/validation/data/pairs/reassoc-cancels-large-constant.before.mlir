// EXPECT: not-refuted
// WITH: LLVM 23
// reassoc allows (x + c) - c to be x + (c - c).
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %big = arith.constant 1.0e30 : f32
    %p = arith.addf %x, %big fastmath<reassoc,nsz> : f32
    %r = arith.subf %p, %big fastmath<reassoc,nsz> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
