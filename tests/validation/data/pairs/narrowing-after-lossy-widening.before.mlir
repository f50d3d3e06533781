// EXPECT: not-proved
// WITH: LLVM 23
// f16 cannot hold 2^100, so widening f8E8M0FNU to it and narrowing again is not the identity.
gpu.module @m {
  gpu.func @k(%a: memref<1xf8E8M0FNU>, %b: memref<1xf8E8M0FNU>) kernel {
    %c0 = arith.constant 0 : index
    %x = memref.load %a[%c0] : memref<1xf8E8M0FNU>
    %w = arith.extf %x : f8E8M0FNU to f16
    %r = arith.truncf %w : f16 to f8E8M0FNU
    memref.store %r, %b[%c0] : memref<1xf8E8M0FNU>
    gpu.return
  }
}
