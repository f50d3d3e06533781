// EXPECT: not-refuted
// WITH: LLVM 23
// contract allows the fused form, whose product does not overflow.
gpu.module @m {
  gpu.func @k(%b: memref<4xf16>, %x: f16) kernel {
    %c0 = arith.constant 0 : index
    %big = arith.constant 128.0 : f16
    %minus = arith.constant -65504.0 : f16
    %p = arith.mulf %x, %big fastmath<contract> : f16
    %r = arith.addf %minus, %p fastmath<contract> : f16
    memref.store %r, %b[%c0] : memref<4xf16>
    gpu.return
  }
}
