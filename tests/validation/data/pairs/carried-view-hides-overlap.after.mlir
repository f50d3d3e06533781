gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<1xi64>, %x: i64) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i64
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %p = arith.index_castui %i : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i64, !llvm.ptr<1>
    memref.store %zero, %b[%c0] : memref<1xi64>
    gpu.return
  }
}
