// EXPECT: proved
// WITH: LLVM 23
// The global id counts the threads of earlier blocks.
gpu.module @m {
  gpu.func @k(%b: memref<?xindex>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %g = gpu.global_id x
    memref.store %g, %b[%g] : memref<?xindex>
    gpu.return
  }
}
