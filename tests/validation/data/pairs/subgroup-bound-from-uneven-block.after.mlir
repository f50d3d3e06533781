gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %c2 = arith.constant 2 : index
    %l = gpu.subgroup_id : index
    %j = arith.remui %l, %c2 : index
    memref.store %j, %b[%j] : memref<16xindex>
    gpu.return
  }
}
