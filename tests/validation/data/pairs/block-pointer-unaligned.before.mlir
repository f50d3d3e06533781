// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane
// ASSUMING: works with any pointer
// A 2-D block load needs a pointer that is a multiple of 64 bytes, and the target moves it by 4.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i8 = arith.constant 8 : i32
    %i128 = arith.constant 128 : i32
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %x = xevm.blockload2d %q, %i128, %i8, %i128, %i1, %i0 <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<1xi32>
    %l = gpu.lane_id
    vector.store %x, %b[%l] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
