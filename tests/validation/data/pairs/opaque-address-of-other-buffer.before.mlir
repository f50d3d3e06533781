// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The unknown op may give the distance from %a to %b, so the store may write the cell that the load reads.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %out: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %k = "test.distance"(%a, %b) : (memref<4xi32>, memref<4xi32>) -> index
    %s = arith.addi %i, %k : index
    %p = arith.index_castui %s : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    %y = memref.load %b[%c0] : memref<4xi32>
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
