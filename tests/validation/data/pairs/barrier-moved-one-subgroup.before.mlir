// EXPECT: not-proved
// WITH: LLVM 22
// The block has 4 subgroups; with the load below the barrier they race.
gpu.module @m {
  gpu.func @k(%a: memref<16xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %lane = gpu.lane_id
    %v = memref.load %a[%lane] : memref<16xf32>
    gpu.barrier
    %r = arith.addf %v, %v : f32
    memref.store %r, %a[%lane] : memref<16xf32>
    gpu.return
  }
}
