// EXPECT: not-proved
// WITH: LLVM 22
// The target cuts a global address to 32 bits, so it writes elsewhere when %dst lies above 4 GiB.
gpu.module @m {
  gpu.func @k(%dst: memref<16xf32>, %x: f32) kernel {
    %v = vector.broadcast %x : f32 to vector<16xf32>
    %o = vector.step : vector<16xindex>
    %m = arith.constant dense<true> : vector<16xi1>
    %a = memref.extract_aligned_pointer_as_index %dst : memref<16xf32> -> index
    %p = arith.index_cast %a : index to i64
    xegpu.store %v, %p[%o], %m : vector<16xf32>, i64, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
