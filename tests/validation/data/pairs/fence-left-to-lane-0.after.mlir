gpu.module @m {
  gpu.func @k(%a: memref<16xi32>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %l = gpu.lane_id
    memref.store %i1, %a[%l] : memref<16xi32>
    %first = arith.cmpi eq, %l, %c0 : index
    scf.if %first {
      xegpu.fence memory_kind = global, fence_scope = gpu
    }
    memref.store %i1, %b[%l] : memref<16xi32>
    gpu.return
  }
}
