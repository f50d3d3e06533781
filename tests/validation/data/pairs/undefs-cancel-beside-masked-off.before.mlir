// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Where the mask is on, the source stores a loaded value. The target adds the difference of two undefined
// values to it.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %m: vector<4xi1>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<4xindex>
    %x = xegpu.load %a[%o], %m : memref<4xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    vector.store %x, %b[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
