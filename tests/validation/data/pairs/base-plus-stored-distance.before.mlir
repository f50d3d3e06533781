// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The distance from %a to %b goes through memory, and then leads the store to the cell that the load reads.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %t: memref<4xindex>, %out: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %j = memref.extract_aligned_pointer_as_index %b : memref<64xi32> -> index
    %bytes = arith.subi %j, %i : index
    memref.store %bytes, %t[%c0] : memref<4xindex>
    %step = memref.load %t[%c0] : memref<4xindex>
    %s = arith.addi %i, %step : index
    %p = arith.index_castui %s : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    %y = memref.load %b[%c0] : memref<64xi32>
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
