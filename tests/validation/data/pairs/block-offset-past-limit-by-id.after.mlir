gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<64x16xi32>) kernel {
    %c4294967296 = arith.constant 4294967296 : index
    %i0 = arith.constant 0 : i32
    %i8 = arith.constant 8 : i32
    %i64 = arith.constant 64 : i32
    %id = gpu.subgroup_id : index
    %l = gpu.lane_id
    %row = arith.muli %id, %c4294967296 : index
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %y = arith.index_cast %row : index to i32
    %x = xevm.blockload2d %q, %i64, %i8, %i64, %i0, %y <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<1xi32>
    vector.store %x, %b[%id, %l] : memref<64x16xi32>, vector<1xi32>
    gpu.return
  }
}
