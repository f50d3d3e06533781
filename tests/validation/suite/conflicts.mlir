// RUN: mlir-opt --test-xegpu-resolve-layout-conflicts -allow-unregistered-dialect %s | FileCheck %s
// The pass copies descriptors and constants, and converts other values, where two layouts meet.
#low = #xegpu.layout<inst_data = [4, 16]>
#high = #xegpu.layout<inst_data = [16, 16]>

gpu.module @unit {
  func.func @descriptor_of_two_layouts(%src: memref<48x48xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<48x48xf32> -> !xegpu.tensor_desc<16x32xf32, #high>
    xegpu.prefetch_nd %t[16, 0] <{layout = #high}> : !xegpu.tensor_desc<16x32xf32, #high>
    %v = xegpu.load_nd %t[0, 0] <{layout = #low}> : !xegpu.tensor_desc<16x32xf32, #high> -> vector<16x32xf32>
    return
  }

  func.func @operands_of_two_layouts() {
    %x = "edge.value"() {layout_result_0 = #high} : () -> vector<16x32xi32>
    %y = "edge.value"() {layout_result_0 = #low} : () -> vector<16x32xi32>
    %z = arith.muli %x, %y {layout_result_0 = #low} : vector<16x32xi32>
    return
  }

  func.func @constant_of_another_layout(%x: memref<16x32xf32>) {
    %k = arith.constant {layout_result_0 = #high} dense<3.0> : vector<16x32xf32>
    %z = math.absf %k {layout_result_0 = #low} : vector<16x32xf32>
    return
  }

  func.func @conflict_in_a_loop(%n: index) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %start = arith.constant {layout_result_0 = #low} dense<1> : vector<16x32xi32>
    %all = scf.for %i = %c0 to %n step %c2 iter_args(%so_far = %start) -> vector<16x32xi32> {
      %v = "edge.value"() {layout_result_0 = #high} : () -> vector<16x32xi32>
      %next = arith.muli %so_far, %v {layout_result_0 = #low} : vector<16x32xi32>
      scf.yield %next : vector<16x32xi32>
    } {layout_operand_3 = #low, layout_result_0 = #low}
    return
  }
}
