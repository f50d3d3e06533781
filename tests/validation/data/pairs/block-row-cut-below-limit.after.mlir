gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>, %row: index) kernel {
    %l = gpu.lane_id
    %i0 = arith.constant 0 : i32
    %i64 = arith.constant 64 : i32
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %height = arith.constant 8 : i32
    %pitch = arith.constant 64 : i32
    %short = arith.index_cast %row : index to i29
    %y = arith.extsi %short : i29 to i32
    %x = xevm.blockload2d %q, %i64, %height, %pitch, %i0, %y <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<1xi32>
    vector.store %x, %b[%l] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
