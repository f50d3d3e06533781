// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Both stores go to one base, and with %i = %j to one cell, so their order counts.
gpu.module @m {
  gpu.func @k(%i: i64, %j: i64, %x: i32, %y: i32, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %p = "test.base"() : () -> i64
    %s = arith.addi %p, %i : i64
    %t = arith.addi %p, %j : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    %r = llvm.inttoptr %t : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    llvm.store %y, %r : i32, !llvm.ptr<1>
    gpu.return
  }
}
