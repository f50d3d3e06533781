gpu.module @m {
  gpu.func @k(%a: memref<8xi8>) kernel {
    %c1 = arith.constant 1 : index
    %i0 = arith.constant 0 : i32
    %pa = memref.extract_aligned_pointer_as_index %a : memref<8xi8> -> index
    %moved = arith.addi %pa, %c1 : index
    %ia = arith.index_cast %moved : index to i64
    %p = llvm.inttoptr %ia : i64 to !llvm.ptr<1>
    llvm.store %i0, %p : i32, !llvm.ptr<1>
    gpu.return
  }
}
