gpu.module @m {
  gpu.func @k(%p: i64, %x: vector<1xi1>) kernel {
    %one = arith.constant 1 : i64
    %q = arith.addi %p, %one : i64
    %o = arith.constant dense<0> : vector<1xindex>
    %m = arith.constant dense<true> : vector<1xi1>
    xegpu.store %x, %q[%o], %m : vector<1xi1>, i64, vector<1xindex>, vector<1xi1>
    gpu.return
  }
}
