// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane
// ASSUMING: whole subgroups
// Nothing says that the block size is a multiple of 16.
gpu.module @m {
  gpu.func @k(%b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %n = gpu.block_dim x
    %r = arith.remui %n, %c16 : index
    memref.store %r, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
