// EXPECT: not-refuted
// WITH: LLVM 23
// arcp allows a product with the reciprocal.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = arith.divf %x, %y fastmath<arcp> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
