gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %l = gpu.lane_id
    %high = arith.cmpi uge, %l, %c8 : index
    scf.if %high {
      %r = gpu.warp_execute_on_lane_0(%l)[16] -> (i32) {
        %x = memref.load %a[%c0] : memref<64xi32>
        gpu.yield %x : i32
      }
      memref.store %r, %b[%l] : memref<64xi32>
    }
    gpu.return
  }
}
