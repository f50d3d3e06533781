// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --lanes 16
// A block of 24 threads has at most two subgroups of 16 lanes.
gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %l = gpu.subgroup_id : index
    memref.store %l, %b[%l] : memref<16xindex>
    gpu.return
  }
}
