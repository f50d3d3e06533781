gpu.module @m {
  gpu.func @k(%a: memref<8x64xf32>, %b: memref<16xf32>, %i: index) kernel {
    %c0 = arith.constant 0 : index
    %d = xegpu.create_nd_tdesc %a : memref<8x64xf32> -> !xegpu.tensor_desc<1x16xf32>
    %t = xegpu.load_nd %d[0, %i] : !xegpu.tensor_desc<1x16xf32> -> vector<1x16xf32>
    %v = vector.shape_cast %t : vector<1x16xf32> to vector<16xf32>
    vector.store %v, %b[%c0] : memref<16xf32>, vector<16xf32>
    gpu.return
  }
}
