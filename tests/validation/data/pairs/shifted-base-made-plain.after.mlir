gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %off: i64, %x: i32) kernel {
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %p = arith.index_castui %i : index to i64
    %s = arith.addi %p, %off : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    gpu.return
  }
}
