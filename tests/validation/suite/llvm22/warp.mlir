// RUN: mlir-opt --xevm-attach-target='module=unit chip=pvc' -test-xegpu-sg-distribute -allow-unregistered-dialect -canonicalize -cse %s | FileCheck %s
// The patterns of LLVM 22 move ops out of a warp region, which gets the lane's id from an argument.
#across = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#packed = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>
#per_column = #xegpu.slice<#across, dims = [0]>
#per_row = #xegpu.slice<#across, dims = [1]>

gpu.module @unit {
  gpu.func @load(%lane: index) {
    %c0 = arith.constant 0 : index
    %r = gpu.warp_execute_on_lane_0(%lane)[16] -> (vector<4x1xf16>) {
      %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<4x16xf16, #across>
      %v = xegpu.load_nd %t[%c0, %c0] {layout = #across} : !xegpu.tensor_desc<4x16xf16, #across> -> vector<4x16xf16>
      gpu.yield %v : vector<4x16xf16>
    }
    "edge.use"(%r) : (vector<4x1xf16>) -> ()
    gpu.return
  }

  gpu.func @product(%lane: index) {
    %r = gpu.warp_execute_on_lane_0(%lane)[16] -> (vector<8x1xf32>) {
      %a = "edge.value"() : () -> vector<8x16xf16>
      %b = "edge.value"() : () -> vector<16x16xf16>
      %c = "edge.value"() : () -> vector<8x16xf32>
      %z = xegpu.dpas %a, %b, %c {layout_a = #across, layout_b = #packed, layout_cd = #across, layout_operand_0 = #across, layout_operand_1 = #packed, layout_operand_2 = #across, layout_result_0 = #across} : vector<8x16xf16>, vector<16x16xf16>, vector<8x16xf32> -> vector<8x16xf32>
      gpu.yield %z : vector<8x16xf32>
    }
    "edge.use"(%r) : (vector<8x1xf32>) -> ()
    gpu.return
  }

  gpu.func @descriptor(%lane: index, %src: memref<64x64xf16>) {
    %r = gpu.warp_execute_on_lane_0(%lane)[16] -> (!xegpu.tensor_desc<4x16xf16, #across>) {
      %t = xegpu.create_nd_tdesc %src : memref<64x64xf16> -> !xegpu.tensor_desc<4x16xf16, #across>
      gpu.yield %t : !xegpu.tensor_desc<4x16xf16, #across>
    }
    "edge.use"(%r) : (!xegpu.tensor_desc<4x16xf16, #across>) -> ()
    gpu.return
  }

  gpu.func @sums(%lane: index) {
    %r = gpu.warp_execute_on_lane_0(%lane)[16] -> (vector<1xf32>) {
      %v = "edge.value"() {layout_result_0 = #across} : () -> vector<4x16xf32>
      %none = arith.constant {layout_result_0 = #per_column} dense<0.0> : vector<16xf32>
      %z = vector.multi_reduction <add>, %v, %none {layout_operand_0 = #across, layout_operand_1 = #per_column, layout_result_0 = #per_column} [0] : vector<4x16xf32> to vector<16xf32>
      gpu.yield %z : vector<16xf32>
    }
    "edge.use"(%r) : (vector<1xf32>) -> ()
    gpu.return
  }

  gpu.func @row_sums(%lane: index) {
    %r = gpu.warp_execute_on_lane_0(%lane)[16] -> (vector<2xf32>) {
      %v = "edge.value"() {layout_result_0 = #across} : () -> vector<2x16xf32>
      %none = arith.constant {layout_result_0 = #per_row} dense<0.0> : vector<2xf32>
      %z = vector.multi_reduction <add>, %v, %none {layout_operand_0 = #across, layout_operand_1 = #per_row, layout_result_0 = #per_row} [1] : vector<2x16xf32> to vector<2xf32>
      gpu.yield %z : vector<2xf32>
    }
    "edge.use"(%r) : (vector<2xf32>) -> ()
    gpu.return
  }
}
