gpu.module @m {
  gpu.func @k(%a: memref<4xi32, 3>, %b: memref<4xi32>, %c: i1, %x: i32, %y: i32) kernel {
    %c0 = arith.constant 0 : index
    memref.store %x, %b[%c0] : memref<4xi32>
    %m = memref.memory_space_cast %a : memref<4xi32, 3> to memref<4xi32>
    %i = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
    %p = arith.index_castui %i : index to i64
    %q = llvm.inttoptr %p : i64 to !llvm.ptr
    scf.if %c {
      llvm.store %y, %q : i32, !llvm.ptr
    }
    gpu.return
  }
}
