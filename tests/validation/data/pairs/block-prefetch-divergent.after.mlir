gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i8 = arith.constant 8 : i32
    %i128 = arith.constant 128 : i32
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %l = gpu.lane_id
    %y = arith.index_cast %l : index to i32
    xevm.blockprefetch2d %q, %i128, %i8, %i128, %i0, %y <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
    memref.store %i1, %b[%l] : memref<16xi32>
    gpu.return
  }
}
