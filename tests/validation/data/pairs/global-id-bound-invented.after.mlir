gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %x: i32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %g = gpu.global_id x upper_bound 4
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
