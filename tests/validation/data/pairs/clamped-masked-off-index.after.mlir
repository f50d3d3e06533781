gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %n: index) kernel {
    %o = vector.step : vector<4xindex>
    %m = vector.create_mask %n : vector<4xi1>
    %all = arith.constant dense<true> : vector<4xi1>
    %x = xegpu.load %a[%o], %m : memref<4xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    %three = arith.constant dense<3> : vector<4xi32>
    %j = arith.andi %x, %three : vector<4xi32>
    %at = arith.index_cast %j : vector<4xi32> to vector<4xindex>
    %y = xegpu.load %a[%at], %all : memref<4xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    xegpu.store %y, %b[%o], %all : vector<4xi32>, memref<4xi32>, vector<4xindex>, vector<4xi1>
    gpu.return
  }
}
