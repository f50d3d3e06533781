gpu.module @m {
  gpu.func @k(%a: memref<16xi32>, %b: memref<16xi32>) kernel {
    %c8 = arith.constant 8 : index
    %i1 = arith.constant 1 : i32
    %i16 = arith.constant 16 : i32
    %l = gpu.lane_id
    %x = memref.load %a[%l] : memref<16xi32>
    %low = arith.cmpi ult, %l, %c8 : index
    scf.if %low {
      %y, %ok = gpu.shuffle xor %x, %i1, %i16 : i32
      memref.store %y, %b[%l] : memref<16xi32>
    }
    gpu.return
  }
}
