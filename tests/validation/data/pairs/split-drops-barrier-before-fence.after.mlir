gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %id = gpu.subgroup_id : index
    memref.store %i1, %a[%id] : memref<64xi32>
    xegpu.fence memory_kind = global, fence_scope = gpu
    memref.store %i1, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
