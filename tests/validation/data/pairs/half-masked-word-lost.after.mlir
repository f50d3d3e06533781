gpu.module @m {
  gpu.func @k(%a: memref<2xi16>, %b: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<2xindex>
    %m = vector.constant_mask [1] : vector<2xi1>
    %x = xegpu.load %a[%o], %m : memref<2xi16>, vector<2xindex>, vector<2xi1> -> vector<2xi16>
    %r = arith.constant dense<0> : vector<1xi32>
    vector.store %r, %b[%c0] : memref<1xi32>, vector<1xi32>
    gpu.return
  }
}
