// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// ASSUMING: stays within that memref
// This would be wrong if %k were the distance from %a to %b.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %out: memref<4xi32>, %k: index, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
    %s = arith.addi %i, %k : index
    %p = arith.index_castui %s : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    %y = memref.load %b[%c0] : memref<4xi32>
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
