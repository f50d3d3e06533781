// EXPECT: not-proved
// WITH: LLVM 23
// When %c is false the store goes to %p, so the load of %p cannot move above it.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %p: i64, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %ia = arith.index_cast %pa : index to i64
    %q = arith.select %c, %ia, %p : i64
    %to = llvm.inttoptr %q : i64 to !llvm.ptr<1>
    %from = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %i7, %to : i32, !llvm.ptr<1>
    %x = llvm.load %from : !llvm.ptr<1> -> i32
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
