// EXPECT: refuted
// WITH: LLVM 22
// The source stores 2147483647 and the target stores -1.
gpu.module @m {
  gpu.func @k(%dst: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %nan = arith.constant 0x7FFFFFFF : f32
    %bits = arith.bitcast %nan : f32 to i32
    memref.store %bits, %dst[%c0] : memref<1xi32>
    gpu.return
  }
}
