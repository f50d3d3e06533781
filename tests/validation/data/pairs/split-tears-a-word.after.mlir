gpu.module @m {
  gpu.func @k(%p: i64, %v: vector<2xi32>, %f: f32) kernel {
    %m = arith.constant dense<true> : vector<2xi1>
    %h = vector.bitcast %v : vector<2xi32> to vector<4xi16>
    %o = arith.constant dense<[0, 1, 0, 1]> : vector<4xindex>
    %all = arith.constant dense<true> : vector<4xi1>
    xegpu.store %h, %p[%o], %all : vector<4xi16>, i64, vector<4xindex>, vector<4xi1>
    gpu.return
  }
}
