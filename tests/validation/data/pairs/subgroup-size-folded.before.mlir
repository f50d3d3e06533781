// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup
// ASSUMING: gives the number of lanes
// No layout fixes the subgroup size, and the verdict prints neither 16 lanes nor an assumption.
gpu.module @m {
  gpu.func @k(%b: memref<4xindex>) kernel {
    %c0 = arith.constant 0 : index
    %n = gpu.subgroup_size : index
    memref.store %n, %b[%c0] : memref<4xindex>
    gpu.return
  }
}
