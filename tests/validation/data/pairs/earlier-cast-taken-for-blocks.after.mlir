gpu.module @m {
  gpu.func @k(%b: memref<16xi32>) kernel {
    %l = gpu.lane_id
    %v = "test.make"() {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : () -> vector<32xi32>
    %c1 = arith.constant 1 : index
    %twice = arith.addi %l, %l : index
    %at = arith.addi %twice, %c1 : index
    %x = vector.extract %v[%at] : i32 from vector<32xi32>
    memref.store %x, %b[%l] : memref<16xi32>
    gpu.return
  }
}
