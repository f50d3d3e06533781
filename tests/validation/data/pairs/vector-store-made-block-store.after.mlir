gpu.module @m {
  gpu.func @k(%a: memref<8x64xf32>, %v: vector<16xf32>, %i: index) kernel {
    %d = xegpu.create_nd_tdesc %a : memref<8x64xf32> -> !xegpu.tensor_desc<1x16xf32>
    %t = vector.shape_cast %v : vector<16xf32> to vector<1x16xf32>
    xegpu.store_nd %t, %d[0, %i] : vector<1x16xf32>, !xegpu.tensor_desc<1x16xf32>
    gpu.return
  }
}
