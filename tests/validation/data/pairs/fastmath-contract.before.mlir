// EXPECT: proved
// WITH: LLVM 22
// fastmath<contract> allows the fma that math-uplift-to-fma makes.
gpu.module @m {
  gpu.func @k(%src: memref<256xf16>, %dst: memref<256xf16>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %src[%c0] : memref<256xf16>, vector<256xf16>
    %k = arith.constant dense<0.1> : vector<256xf16>
    %n = arith.constant dense<-1.0> : vector<256xf16>
    %p = arith.mulf %v, %k fastmath<contract> : vector<256xf16>
    %r = arith.addf %p, %n fastmath<contract> : vector<256xf16>
    vector.store %r, %dst[%c0] : memref<256xf16>, vector<256xf16>
    gpu.return
  }
}
