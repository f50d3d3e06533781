gpu.module @m {
  gpu.func @k(%b: memref<8x16xf16>, %a: memref<4x9x40xf16>) kernel {
    %d = xegpu.create_nd_tdesc %a : memref<4x9x40xf16> -> !xegpu.tensor_desc<1x8x16xf16>
    %x = xegpu.load_nd %d[1, 0, 0] : !xegpu.tensor_desc<1x8x16xf16> -> vector<1x8x16xf16>
    "test.use"(%x) : (vector<1x8x16xf16>) -> ()
    gpu.return
  }
}
