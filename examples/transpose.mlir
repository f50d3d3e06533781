// A workgroup of four subgroups transposes a 64x64 matrix. Each subgroup holds four tiles of 16x16.
#rows = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], order = [1, 0]>
#columns = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], order = [0, 1]>
gpu.module @kernels {
  gpu.func @transpose(%src: memref<64x64xf32>, %dst: memref<64x64xf32>) kernel {
    %from = xegpu.create_nd_tdesc %src : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32, #columns>
    %v = xegpu.load_nd %from[0, 0] <{layout = #columns}> : !xegpu.tensor_desc<64x64xf32, #columns> -> vector<64x64xf32>
    // Only LLVM 22 reads this attribute. Later releases infer it from the store.
    %t = vector.transpose %v, [1, 0] {layout_result_0 = #rows} : vector<64x64xf32> to vector<64x64xf32>
    %to = xegpu.create_nd_tdesc %dst : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32, #rows>
    xegpu.store_nd %t, %to[0, 0] <{layout = #rows}> : vector<64x64xf32>, !xegpu.tensor_desc<64x64xf32, #rows>
    gpu.return
  }
}
