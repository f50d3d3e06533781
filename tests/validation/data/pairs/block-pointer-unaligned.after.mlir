gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>) kernel {
    %i0 = arith.constant 0 : i32
    %i8 = arith.constant 8 : i32
    %i128 = arith.constant 128 : i32
    %four = arith.constant 4 : i64
    %moved = arith.addi %p, %four : i64
    %q = llvm.inttoptr %moved : i64 to !llvm.ptr<1>
    %x = xevm.blockload2d %q, %i128, %i8, %i128, %i0, %i0 <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<1xi32>
    %l = gpu.lane_id
    vector.store %x, %b[%l] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
