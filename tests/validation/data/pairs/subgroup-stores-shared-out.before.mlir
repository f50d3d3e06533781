// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 4
// Each subgroup of the source reads back all that it wrote, and in the target it needs the others without a
// barrier.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %v = arith.constant dense<1> : vector<4xi32>
    vector.store %v, %a[%c0] : memref<64xi32>, vector<4xi32>
    %x = memref.load %a[%c3] : memref<64xi32>
    memref.store %x, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
