// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// One offset is added to a global and to a shared address. The target stores another value in shared memory.
gpu.module @m {
  gpu.func @k(%p: i64, %q: i64, %off: i64, %c: i1, %x: i32, %y: i32) kernel {
    %u = arith.addi %p, %off : i64
    %g = llvm.inttoptr %u : i64 to !llvm.ptr<1>
    llvm.store %x, %g : i32, !llvm.ptr<1>
    scf.if %c {
      %v = arith.addi %q, %off : i64
      %s = llvm.inttoptr %v : i64 to !llvm.ptr<3>
      llvm.store %x, %s : i32, !llvm.ptr<3>
    }
    gpu.return
  }
}
