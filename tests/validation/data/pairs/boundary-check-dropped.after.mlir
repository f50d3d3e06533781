gpu.module @m {
  gpu.func @k(%a: memref<8x16xf32>, %b: memref<8x16xf32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %d = xegpu.create_nd_tdesc %a : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32, #xegpu.block_tdesc_attr<boundary_check = false>>
    %v = xegpu.load_nd %d[%n, 0] : !xegpu.tensor_desc<8x16xf32, #xegpu.block_tdesc_attr<boundary_check = false>> -> vector<8x16xf32>
    vector.store %v, %b[%c0, %c0] : memref<8x16xf32>, vector<8x16xf32>
    gpu.return
  }
}
