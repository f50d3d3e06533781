// EXPECT: refuted
// WITH: LLVM 23 --target pvc
// The callee reads a surface whose width and pitch are 20 bytes, which the chip does not allow.
gpu.module @m {
  func.func @tile(%q: !llvm.ptr<1>) -> vector<32xi32> {
    %i0 = arith.constant 0 : i32
    %i20 = arith.constant 20 : i32
    %x = xevm.blockload2d %q, %i20, %i20, %i20, %i0, %i0 <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 32 : i32, v_blocks = 1 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<32xi32>
    return %x : vector<32xi32>
  }
  gpu.func @k(%q: !llvm.ptr<1>, %b: memref<16x64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %l = gpu.lane_id
    %x = func.call @tile(%q) : (!llvm.ptr<1>) -> vector<32xi32>
    vector.store %x, %b[%l, %c0] : memref<16x64xi32>, vector<32xi32>
    gpu.return
  }
}
