// EXPECT: proved
// WITH: LLVM 22
// An in-place update is done as two tiles, each loaded and stored in turn.
gpu.module @m {
  gpu.func @k(%a: memref<64x16xf32>) kernel {
    %c16 = arith.constant 16 : index
    %b = gpu.block_id x
    %r = arith.muli %b, %c16 : index
    %t = xegpu.create_nd_tdesc %a : memref<64x16xf32> -> !xegpu.tensor_desc<16x16xf32>
    %v = xegpu.load_nd %t[%r, 0] : !xegpu.tensor_desc<16x16xf32> -> vector<16x16xf32>
    %w = arith.addf %v, %v : vector<16x16xf32>
    xegpu.store_nd %w, %t[%r, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
