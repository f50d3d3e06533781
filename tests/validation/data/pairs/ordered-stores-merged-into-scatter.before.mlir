// EXPECT: refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The second store wins in the source, and in one scatter either may.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    memref.store %i1, %b[%c0] : memref<64xi32>
    memref.store %i2, %b[%n] : memref<64xi32>
    gpu.return
  }
}
