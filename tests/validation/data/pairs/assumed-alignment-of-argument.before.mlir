// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The argument has the alignment that the target assumes.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32> {llvm.align = 64 : i64}, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
