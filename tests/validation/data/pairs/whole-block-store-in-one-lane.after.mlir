gpu.module @m {
  gpu.func @k(%b: memref<8x16xf32>) kernel {
    %c3 = arith.constant 3 : index
    %v = arith.constant dense<1.0> : vector<8x16xf32>
    %d = xegpu.create_nd_tdesc %b : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %l = gpu.lane_id
    %third = arith.cmpi eq, %l, %c3 : index
    scf.if %third {
      xegpu.store_nd %v, %d[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    }
    gpu.return
  }
}
