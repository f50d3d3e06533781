gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %u = arith.constant {layout_result_0 = #xegpu.layout<sg_layout = [1], sg_data = [4]>} dense<0> : vector<4xi32>
    memref.store %i7, %b[%c0] : memref<64xi32>
    gpu.return
  }
}
