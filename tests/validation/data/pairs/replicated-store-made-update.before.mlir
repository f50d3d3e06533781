// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 4
// All subgroups store the same 1, as replicated tiles do, and the increments of the target can leave 2 or
// more.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
