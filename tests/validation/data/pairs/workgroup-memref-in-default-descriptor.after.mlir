gpu.module @m {
  gpu.func @k(%a: memref<16xi32, #gpu.address_space<workgroup>>, %b: memref<16xi32>) kernel {
    %c0 = arith.constant 0 : index
    %d = xegpu.create_nd_tdesc %a : memref<16xi32, #gpu.address_space<workgroup>> -> !xegpu.tensor_desc<16xi32>
    %v = xegpu.load_nd %d[0] : !xegpu.tensor_desc<16xi32> -> vector<16xi32>
    vector.store %v, %b[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
