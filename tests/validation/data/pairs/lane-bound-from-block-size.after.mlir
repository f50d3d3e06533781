gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c8 = arith.constant 8 : index
    %l = gpu.lane_id
    %j = arith.remui %l, %c8 : index
    memref.store %j, %b[%j] : memref<16xindex>
    gpu.return
  }
}
