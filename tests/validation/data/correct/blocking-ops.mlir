// RUN: mlir-opt-22 %s --xegpu-blocking
#a = #xegpu.layout<inst_data = [4, 8]>
#t = #xegpu.layout<inst_data = [8, 4]>
#r = #xegpu.layout<inst_data = [4]>
#o = #xegpu.layout<inst_data = [16]>
!t = !xegpu.tensor_desc<8x16xi32, #a>
!s = !xegpu.tensor_desc<32xf32, #xegpu.scatter_tdesc_attr<>, #o>
gpu.module @m {
  gpu.func @integer_reduction(%src: memref<8x16xi32>, %dst: memref<8xi32>) {
    %in = xegpu.create_nd_tdesc %src : memref<8x16xi32> -> !t
    %v = xegpu.load_nd %in[0, 0] <{layout = #a}> : !t -> vector<8x16xi32>
    %square = arith.muli %v, %v {layout_result_0 = #a} : vector<8x16xi32>
    %start = arith.constant {layout_result_0 = #r} dense<3> : vector<8xi32>
    %sum = vector.multi_reduction <add>, %square, %start {layout_result_0 = #r} [1] : vector<8x16xi32> to vector<8xi32>
    %out = xegpu.create_nd_tdesc %dst : memref<8xi32> -> !xegpu.tensor_desc<8xi32, #r>
    xegpu.store_nd %sum, %out[0] <{layout = #r}> : vector<8xi32>, !xegpu.tensor_desc<8xi32, #r>
    gpu.return
  }
  gpu.func @returned_transpose(%src: memref<8x16xi32>) -> vector<16x8xi32> {
    %in = xegpu.create_nd_tdesc %src : memref<8x16xi32> -> !t
    %v = xegpu.load_nd %in[0, 0] <{layout = #a}> : !t -> vector<8x16xi32>
    %w = vector.transpose %v, [1, 0] {layout_result_0 = #t} : vector<8x16xi32> to vector<16x8xi32>
    gpu.return %w : vector<16x8xi32>
  }
  gpu.func @scattered_descriptors(%src: ui64, %dst: ui64, %offsets: vector<32xindex>, %mask: vector<32xi1>) {
    %from = xegpu.create_tdesc %src, %offsets : ui64, vector<32xindex> -> !s
    xegpu.prefetch %from : !s
    %moved = xegpu.update_offset %from, %offsets : !s, vector<32xindex>
    %v = xegpu.load %moved, %mask <{layout = #o}> : !s, vector<32xi1> -> vector<32xf32>
    %to = xegpu.create_tdesc %dst, %offsets : ui64, vector<32xindex> -> !s
    xegpu.store %v, %to, %mask <{layout = #o}> : vector<32xf32>, !s, vector<32xi1>
    gpu.return
  }
}
