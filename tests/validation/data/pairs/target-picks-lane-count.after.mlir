gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel {
    %c8 = arith.constant 8 : index
    %l = gpu.lane_id
    %unused = arith.constant {layout_result_0 = #xegpu.layout<lane_layout = [8], lane_data = [1]>} dense<0> : vector<8xi32>
    %j = arith.remui %l, %c8 : index
    memref.store %j, %b[%j] : memref<16xindex>
    gpu.return
  }
}
