gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<4xi32>, %off: i64, %x: i32, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %p = arith.index_castui %i : index to i64
    %c1 = arith.constant 1 : index
    %r, %u = scf.for %j = %c0 to %n step %c1 iter_args(%v = %p, %w = %p) -> (i64, i64) {
      scf.yield %w, %v : i64, i64
    }
    %s = arith.addi %r, %off : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    %y = memref.load %a[%c0] : memref<64xi32>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    memref.store %y, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
