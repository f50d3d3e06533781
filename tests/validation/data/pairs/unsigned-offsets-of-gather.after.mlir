gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
    %m = arith.constant dense<true> : vector<4xi1>
    %p = ub.poison : vector<4xi32>
    %w = arith.index_cast %o : vector<4xi32> to vector<4xindex>
    %e = arith.constant dense<8> : vector<4xindex>
    %at = arith.addi %w, %e : vector<4xindex>
    %v = xegpu.load %a[%at], %m : memref<64xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    vector.store %v, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.return
  }
}
