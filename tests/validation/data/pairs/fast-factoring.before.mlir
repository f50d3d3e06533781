// EXPECT: not-refuted
// WITH: LLVM 23
// Under fast, x*y + x*z may be x*(y+z).
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %p = arith.mulf %x, %y fastmath<fast> : f32
    %q = arith.mulf %x, %z fastmath<fast> : f32
    %r = arith.addf %p, %q fastmath<fast> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
