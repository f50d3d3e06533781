gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.from_elements %c0, %n : vector<2xindex>
    %m = arith.constant dense<true> : vector<2xi1>
    %v = arith.constant dense<[1, 2]> : vector<2xi32>
    xegpu.store %v, %b[%o], %m : vector<2xi32>, memref<64xi32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
