gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %c: i1, %out: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c9223372036854775807 = arith.constant 9223372036854775807 : index
    %i7 = arith.constant 7 : i32
    %pa = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
    %pb = memref.extract_aligned_pointer_as_index %b : memref<64xi32> -> index
    %gap = arith.subi %pb, %pa : index
    %far = arith.select %c, %gap, %c0 : index
    %k = arith.andi %far, %c9223372036854775807 : index
    %q = arith.addi %pa, %k : index
    %iq = arith.index_cast %q : index to i64
    %to = llvm.inttoptr %iq : i64 to !llvm.ptr<1>
    %x = memref.load %b[%c0] : memref<64xi32>
    llvm.store %i7, %to : i32, !llvm.ptr<1>
    memref.store %x, %out[%c0] : memref<1xi32>
    gpu.return
  }
}
