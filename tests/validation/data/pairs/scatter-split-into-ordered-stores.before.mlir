// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Either value may remain after the scatter, so the target may choose the first.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %o = arith.constant dense<0> : vector<2xindex>
    %m = arith.constant dense<true> : vector<2xi1>
    %v = arith.constant dense<[1, 2]> : vector<2xi32>
    xegpu.store %v, %b[%o], %m : vector<2xi32>, memref<64xi32>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
