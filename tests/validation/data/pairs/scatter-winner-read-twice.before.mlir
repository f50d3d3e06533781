// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// One of the two values remains and is copied, and the target copies the first while the second may remain.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %o = arith.constant dense<0> : vector<2xindex>
    %m = arith.constant dense<true> : vector<2xi1>
    %v = arith.constant dense<[1, 2]> : vector<2xi32>
    xegpu.store %v, %a[%o], %m : vector<2xi32>, memref<64xi32>, vector<2xindex>, vector<2xi1>
    %x = memref.load %a[%c0] : memref<64xi32>
    memref.store %x, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
