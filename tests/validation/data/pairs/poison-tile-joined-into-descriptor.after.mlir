gpu.module @m {
  gpu.func @k(%a: memref<16x16xf32>) kernel {
    %c8 = arith.constant 8 : index
    %p = ub.poison : index
    %row = arith.addi %p, %c8 : index
    %x = xegpu.create_nd_tdesc %a[0, 0] : memref<16x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %y = xegpu.create_nd_tdesc %a[%row, 0] : memref<16x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %d = builtin.unrealized_conversion_cast %x, %y : !xegpu.tensor_desc<8x16xf32>, !xegpu.tensor_desc<8x16xf32> to !xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16]>>
    "other.use"(%d) : (!xegpu.tensor_desc<16x16xf32, #xegpu.layout<inst_data = [8, 16]>>) -> ()
    gpu.return
  }
}
