gpu.module @m {
  gpu.func @k(%s: memref<4xi32, 3>) kernel {
    %i7 = arith.constant 7 : i32
    %pa = memref.extract_aligned_pointer_as_index %s : memref<4xi32, 3> -> index
    %ia = arith.index_cast %pa : index to i64
    %p = llvm.inttoptr %ia : i64 to !llvm.ptr
    llvm.store %i7, %p : i32, !llvm.ptr
    gpu.return
  }
}
