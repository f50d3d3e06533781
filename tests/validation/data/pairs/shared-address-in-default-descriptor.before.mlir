// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A descriptor that names no space takes the address of shared memory for one of global memory.
gpu.module @m {
  gpu.func @k(%a: memref<16xi32, 3>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<16xi32, 3>, vector<16xi32>
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
