// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// One of two whole values remains after the scatter, and the target may leave a half of each.
gpu.module @m {
  gpu.func @k(%p: i64, %v: vector<2xi32>, %f: f32) kernel {
    %m = arith.constant dense<true> : vector<2xi1>
    %o = arith.constant dense<0> : vector<2xindex>
    xegpu.store %v, %p[%o], %m : vector<2xi32>, i64, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
