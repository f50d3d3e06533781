// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane
// A block of 8 threads has lanes 0 to 7 only.
gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %l = gpu.lane_id
    memref.store %l, %b[%l] : memref<16xindex>
    gpu.return
  }
}
