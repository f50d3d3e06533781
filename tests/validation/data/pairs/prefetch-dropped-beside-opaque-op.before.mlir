// EXPECT: not-refuted
// WITH: LLVM 23
// A prefetch may be dropped, and the unknown op is kept.
gpu.module @m {
  gpu.func @k(%a: memref<8x16xf32>) kernel {
    %d = xegpu.create_nd_tdesc %a : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.prefetch_nd %d[0, 0] : !xegpu.tensor_desc<8x16xf32>
    "other.use"(%a) : (memref<8x16xf32>) -> ()
    gpu.return
  }
}
