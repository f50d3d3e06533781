// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A masked load may run into the next row, where the block load pads.
gpu.module @m {
  gpu.func @k(%a: memref<8x64xf32>, %b: memref<16xf32>, %i: index) kernel {
    %c0 = arith.constant 0 : index
    %all = arith.constant dense<true> : vector<16xi1>
    %zero = arith.constant dense<0.0> : vector<16xf32>
    %v = vector.maskedload %a[%c0, %i], %all, %zero : memref<8x64xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
    vector.store %v, %b[%c0] : memref<16xf32>, vector<16xf32>
    gpu.return
  }
}
