gpu.module @m {
  gpu.func @k(%a: memref<4xi24>, %x: i24) kernel {
    %c3 = arith.constant 3 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi24> -> index
    %s = arith.addi %i, %c3 : index
    %p = arith.index_castui %s : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i24, !llvm.ptr<1>
    gpu.return
  }
}
