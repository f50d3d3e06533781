// EXPECT: not-proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 2
// Index id * 2^62 is cell 0 again, or out of bounds, so the subgroups race for the increment.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %x = vector.load %a[%c0] : memref<64xi32>, vector<1xi32>
    %one = arith.constant dense<1> : vector<1xi32>
    %y = arith.addi %x, %one : vector<1xi32>
    vector.store %y, %a[%c0] : memref<64xi32>, vector<1xi32>
    gpu.return
  }
}
