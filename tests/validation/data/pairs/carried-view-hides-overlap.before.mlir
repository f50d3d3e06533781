// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The loop moves the view by 4 bytes, so the store overwrites half of the word that is read twice.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<1xi64>, %x: i64) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i64
    %c1 = arith.constant 1 : index
    %head = memref.subview %a[%c0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
    %v = scf.for %j = %c0 to %c1 step %c1 iter_args(%w = %head) -> memref<2xi32, strided<[1], offset: ?>> {
      %next = memref.subview %a[%c1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
      scf.yield %next : memref<2xi32, strided<[1], offset: ?>>
    }
    %base, %o, %size, %stride = memref.extract_strided_metadata %v : memref<2xi32, strided<[1], offset: ?>> -> memref<i32>, index, index, index
    %c4 = arith.constant 4 : index
    %bytes = arith.muli %o, %c4 : index
    %off = arith.index_cast %bytes : index to i64
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %p = arith.index_castui %i : index to i64
    %s = arith.addi %p, %off : i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %r = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    %old = llvm.load %r : !llvm.ptr<1> -> i64
    llvm.store %x, %q : i64, !llvm.ptr<1>
    %new = llvm.load %r : !llvm.ptr<1> -> i64
    %d = arith.subi %new, %old : i64
    memref.store %d, %b[%c0] : memref<1xi64>
    gpu.return
  }
}
