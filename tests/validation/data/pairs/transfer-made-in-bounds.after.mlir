gpu.module @m {
  gpu.func @k(%a: memref<?xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %v = vector.transfer_read %a[%c0], %i7 {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
    vector.store %v, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.return
  }
}
