// EXPECT: not-proved
// WITH: LLVM 23 --source-level lane --target-level lane --subgroups 1
// By its layout, the second element of lane l is element l + 16. The target takes element 2 * l + 1.
gpu.module @m {
  gpu.func @k(%b: memref<16xi32>) kernel {
    %l = gpu.lane_id
    %v = "test.make"() {layout_result_0 = #xegpu.layout<lane_layout = [16], lane_data = [1]>} : () -> vector<32xi32>
    %p = builtin.unrealized_conversion_cast %v : vector<32xi32> to vector<2xi32>
    %x = vector.extract %p[1] : i32 from vector<2xi32>
    memref.store %x, %b[%l] : memref<16xi32>
    gpu.return
  }
}
