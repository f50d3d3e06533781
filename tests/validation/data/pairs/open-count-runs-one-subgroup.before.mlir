// EXPECT: proved
// WITH: LLVM 22
// Subgroup 0 exists for any number of subgroups, and makes the store.
gpu.module @m {
  gpu.func @k(%dst: memref<1xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %dst[%c0] : memref<1xf32>
    gpu.return
  }
}
