// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The verifier accepts a descriptor of global memory on this memref, which lies in shared memory.
gpu.module @m {
  gpu.func @k(%a: memref<16xi32, #gpu.address_space<workgroup>>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<16xi32, #gpu.address_space<workgroup>>, vector<16xi32>
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
