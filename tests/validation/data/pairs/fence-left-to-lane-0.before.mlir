// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level lane
// A fence orders the accesses of the lane that runs it, and the target leaves it to lane 0 while every lane
// stores.
gpu.module @m {
  gpu.func @k(%a: memref<16xi32>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant dense<1> : vector<16xi32>
    vector.store %v, %a[%c0] : memref<16xi32>, vector<16xi32>
    xegpu.fence memory_kind = global, fence_scope = gpu
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
