// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i1 in memory takes a byte, so an offset of 8 elements is not an offset of one byte.
gpu.module @m {
  gpu.func @k(%p: i64, %x: vector<1xi1>) kernel {
    %one = arith.constant 0 : i64
    %q = arith.addi %p, %one : i64
    %o = arith.constant dense<8> : vector<1xindex>
    %m = arith.constant dense<true> : vector<1xi1>
    xegpu.store %x, %q[%o], %m : vector<1xi1>, i64, vector<1xindex>, vector<1xi1>
    gpu.return
  }
}
