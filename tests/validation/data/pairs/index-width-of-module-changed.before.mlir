// EXPECT: not-proved
// WITH: LLVM 23
// The data layout of the output makes index 32 bits wide.
gpu.module @m {
  gpu.func @k(%b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c4294967296 = arith.constant 4294967296 : index
    memref.store %c4294967296, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
