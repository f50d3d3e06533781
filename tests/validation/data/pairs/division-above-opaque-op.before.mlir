// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// ASSUMING: an op of an unknown dialect returns
// This would be wrong if the unknown op ended the kernel when %y is 0.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %x: i32, %y: i32) kernel {
    %c0 = arith.constant 0 : index
    "test.exit_if_zero"(%y) : (i32) -> ()
    %q = arith.divui %x, %y : i32
    memref.store %q, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
