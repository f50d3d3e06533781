// EXPECT: proved
// WITH: LLVM 22
// 0.3 rounds to 0.3125 in f8E5M2.
gpu.module @m {
  gpu.func @k(%dst: memref<1xf32>) kernel {
    %c0 = arith.constant 0 : index
    %x = arith.constant 0.3 : f32
    %t = arith.truncf %x : f32 to f8E5M2
    %r = arith.extf %t : f8E5M2 to f32
    memref.store %r, %dst[%c0] : memref<1xf32>
    gpu.return
  }
}
