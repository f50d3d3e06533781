// EXPECT: not-refuted
// WITH: LLVM 23
// contract allows the product to be fused into the subtraction.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %p = arith.mulf %x, %y fastmath<contract> : f32
    %r = arith.subf %z, %p fastmath<contract> : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
