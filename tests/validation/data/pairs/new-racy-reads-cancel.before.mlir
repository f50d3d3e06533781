// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 4
// The neighbour may write its cell between the two new reads, so their difference need not be 0.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %i0 = arith.constant 0 : i32
    %i5 = arith.constant 5 : i32
    %id = gpu.subgroup_id : index
    memref.store %i5, %a[%id] : memref<4xi32>
    memref.store %i0, %b[%id] : memref<4xi32>
    gpu.return
  }
}
