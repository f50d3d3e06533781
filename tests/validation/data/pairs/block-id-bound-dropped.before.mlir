// EXPECT: proved
// WITH: LLVM 22
// Dropping a hint changes nothing.
gpu.module @m {
  gpu.func @k(%dst: memref<4xindex>) kernel {
    %b = gpu.block_id x upper_bound 4
    memref.store %b, %dst[%b] : memref<4xindex>
    gpu.return
  }
}
