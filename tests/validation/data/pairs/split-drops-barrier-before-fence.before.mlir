// EXPECT: not-proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 4
// The source publishes a flag only after all the data is written, and without the barrier subgroup 0 may set
// it early.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %v = arith.constant dense<1> : vector<4xi32>
    vector.store %v, %a[%c0] : memref<64xi32>, vector<4xi32>
    gpu.barrier
    xegpu.fence memory_kind = global, fence_scope = gpu
    memref.store %i1, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
