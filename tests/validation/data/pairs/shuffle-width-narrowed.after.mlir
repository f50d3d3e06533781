gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    %l = gpu.lane_id
    %x = memref.load %a[%l] : memref<64xi32>
    %y, %ok = gpu.shuffle xor %x, %i1, %i2 : i32
    memref.store %y, %b[%l] : memref<64xi32>
    gpu.return
  }
}
