// EXPECT: refuted
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 4
// The barrier does not order shared memory.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
    %w = vector.shuffle %v, %v [1, 0, 3, 2] : vector<4xi32>, vector<4xi32>
    vector.store %w, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.return
  }
}
