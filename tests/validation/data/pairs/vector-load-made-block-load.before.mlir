// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// ASSUMING: vector.load or vector.store of the input stays within
// The two agree only while the row does not run past the memref's shape, where the block load pads.
gpu.module @m {
  gpu.func @k(%a: memref<8x64xf32>, %b: memref<16xf32>, %i: index) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0, %i] : memref<8x64xf32>, vector<16xf32>
    vector.store %v, %b[%c0] : memref<16xf32>, vector<16xf32>
    gpu.return
  }
}
