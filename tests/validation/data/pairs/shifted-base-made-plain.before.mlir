// EXPECT: not-refuted
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// A memref of i32 starts at a multiple of 4 bytes, so the shifts change nothing.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %off: i64, %x: i32) kernel {
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %p = arith.index_castui %i : index to i64
    %two = arith.constant 2 : i64
    %h = arith.shrui %p, %two : i64
    %r = arith.shli %h, %two : i64
    %s = arith.addi %r, %off : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    gpu.return
  }
}
