// EXPECT: refuted
// WITH: LLVM 23
// Nothing says that the buffer starts at a multiple of 64 bytes.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
