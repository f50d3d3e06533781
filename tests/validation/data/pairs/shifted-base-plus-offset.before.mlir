// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The address of %a is rounded by shifts, so with %off = 0 the store writes the cell that the load reads.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<4xi32>, %off: i64, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %p = arith.index_castui %i : index to i64
    %two = arith.constant 2 : i64
    %h = arith.shrui %p, %two : i64
    %r = arith.shli %h, %two : i64
    %s = arith.addi %r, %off : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    %y = memref.load %a[%c0] : memref<64xi32>
    memref.store %y, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
