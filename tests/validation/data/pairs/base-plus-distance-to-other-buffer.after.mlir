gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %out: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %j = memref.extract_aligned_pointer_as_index %b : memref<64xi32> -> index
    %bytes = arith.subi %j, %i : index
    %words = arith.divsi %bytes, %c4 : index
    %step = arith.muli %words, %c4 : index
    %s = arith.addi %i, %step : index
    %p = arith.index_castui %s : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %y = memref.load %b[%c0] : memref<64xi32>
    llvm.store %x, %q : i32, !llvm.ptr<1>
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
