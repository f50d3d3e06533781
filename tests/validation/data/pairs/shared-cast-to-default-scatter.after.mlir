gpu.module @m {
  gpu.func @k(%s: memref<4xi32, 3>) kernel {
    %v = arith.constant dense<7> : vector<4xi32>
    %g = memref.memory_space_cast %s : memref<4xi32, 3> to memref<4xi32>
    %o = vector.step : vector<4xindex>
    %m = arith.constant dense<true> : vector<4xi1>
    xegpu.store %v, %g[%o], %m : vector<4xi32>, memref<4xi32>, vector<4xindex>, vector<4xi1>
    gpu.return
  }
}
