gpu.module @m {
  gpu.func @k(%a: memref<2xi4>, %x: i4) kernel {
    %i = memref.extract_aligned_pointer_as_index %a : memref<2xi4> -> index
    %p = arith.index_castui %i : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i4, !llvm.ptr<1>
    gpu.return
  }
}
