gpu.module @m {
  gpu.func @k(%a: memref<32xi16> {llvm.align = 64 : i64}, %x: i16) kernel {
    %l = gpu.lane_id
    %c1 = arith.constant 1 : index
    %i = memref.extract_aligned_pointer_as_index %a : memref<32xi16> -> index
    %p = arith.index_castui %i : index to i64
    %two = arith.constant 2 : i64
    %s = arith.addi %p, %two : i64
    %q = llvm.inttoptr %s : i64 to !llvm.ptr<1>
    xevm.blockstore %q, %x : (!llvm.ptr<1>, i16)
    gpu.return
  }
}
