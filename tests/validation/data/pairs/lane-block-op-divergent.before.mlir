// EXPECT: not-proved
// WITH: LLVM 22
// Each lane gives the block store its own offset; a block store has one offset for the subgroup.
gpu.module @m {
  gpu.func @k(%dst: memref<8x16xf32>, %x: f32) kernel {
    %d = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %v = vector.broadcast %x : f32 to vector<8x16xf32>
    xegpu.store_nd %v, %d[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
