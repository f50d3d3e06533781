gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %i2 = arith.constant 2 : i32
    %o = arith.constant dense<0> : vector<2xindex>
    %m = arith.constant dense<true> : vector<2xi1>
    %v = arith.constant dense<[1, 2]> : vector<2xi32>
    xegpu.store %v, %a[%o], %m : vector<2xi32>, memref<64xi32>, vector<2xindex>, vector<2xi1>
    memref.store %i2, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
