// EXPECT: proved
// WITH: LLVM 22
// The layout fixes gpu.num_subgroups at 4.
gpu.module @m {
  gpu.func @k(%src: memref<64xf32>, %dst: memref<64xf32>) kernel {
    %s = xegpu.create_nd_tdesc %src : memref<64xf32> -> !xegpu.tensor_desc<64xf32, #xegpu.layout<sg_layout = [4], sg_data = [16]>>
    %d = xegpu.create_nd_tdesc %dst : memref<64xf32> -> !xegpu.tensor_desc<64xf32, #xegpu.layout<sg_layout = [4], sg_data = [16]>>
    %v = xegpu.load_nd %s[0] : !xegpu.tensor_desc<64xf32, #xegpu.layout<sg_layout = [4], sg_data = [16]>> -> vector<64xf32>
    xegpu.store_nd %v, %d[0] : vector<64xf32>, !xegpu.tensor_desc<64xf32, #xegpu.layout<sg_layout = [4], sg_data = [16]>>
    gpu.return
  }
}
