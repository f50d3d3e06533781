gpu.module @m {
  gpu.func @k(%a: memref<4xi32, strided<[1], offset: ?>>) kernel {
    %i7 = arith.constant 7 : i32
    %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32, strided<[1], offset: ?>> -> index
    %ia = arith.index_cast %pa : index to i64
    %p = llvm.inttoptr %ia : i64 to !llvm.ptr<1>
    llvm.store %i7, %p : i32, !llvm.ptr<1>
    gpu.return
  }
}
