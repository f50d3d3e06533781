// EXPECT: not-proved
// WITH: LLVM 22
// The second of the joined descriptors is made of a poison row, which the source does not have.
gpu.module @m {
  gpu.func @k(%a: memref<16x16xf32>) kernel {
    %d = xegpu.create_nd_tdesc %a[0, 0] : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16]>>
    "other.use"(%d) : (!xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16]>>) -> ()
    gpu.return
  }
}
