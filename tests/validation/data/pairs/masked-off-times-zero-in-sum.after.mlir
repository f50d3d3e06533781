gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %o = vector.step : vector<4xindex>
    %m = vector.constant_mask [3] : vector<4xi1>
    %x = xegpu.load %a[%o], %m : memref<64xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    memref.store %i0, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
