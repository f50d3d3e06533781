// EXPECT: not-proved
// WITH: LLVM 23 --source-level lane --target-level lane
// A 2-D block prefetch needs the same operands in all lanes.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i8 = arith.constant 8 : i32
    %i128 = arith.constant 128 : i32
    %q = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %l = gpu.lane_id
    xevm.blockprefetch2d %q, %i128, %i8, %i128, %i0, %i0 <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 1 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
    memref.store %i1, %b[%l] : memref<16xi32>
    gpu.return
  }
}
