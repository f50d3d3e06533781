gpu.module @m {
  gpu.func @k(%a: memref<8xi1>) kernel {
    %pa = memref.extract_aligned_pointer_as_index %a : memref<8xi1> -> index
    %ia = arith.index_cast %pa : index to i64
    %p = llvm.inttoptr %ia : i64 to !llvm.ptr<1>
    %ones = arith.constant -1 : i8
    llvm.store %ones, %p : i8, !llvm.ptr<1>
    gpu.return
  }
}
