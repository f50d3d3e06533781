gpu.module @m {
  gpu.func @k(%b: memref<?xindex>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c = arith.constant 16 : index
    %block = gpu.block_id x
    %thread = gpu.thread_id x
    %first = arith.muli %block, %c : index
    %g = arith.addi %first, %thread : index
    memref.store %g, %b[%g] : memref<?xindex>
    gpu.return
  }
}
