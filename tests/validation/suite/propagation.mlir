// RUN: mlir-opt -xevm-attach-target='chip=pvc' -test-xegpu-propagate-layouts="layout-kind=lane" -split-input-file %s | FileCheck %s
// Arguments and results gain layouts, and no value changes.
gpu.module @unit {
  func.func @product_of_descriptors(%a: !xegpu.tensor_desc<8x16xbf16>, %b: !xegpu.tensor_desc<16x16xbf16>, %c: !xegpu.tensor_desc<8x16xf32>) {
    %x = xegpu.load_nd %a[0, 0] : !xegpu.tensor_desc<8x16xbf16> -> vector<8x16xbf16>
    %y = xegpu.load_nd %b[0, 0] : !xegpu.tensor_desc<16x16xbf16> -> vector<16x16xbf16>
    %z = xegpu.dpas %x, %y : vector<8x16xbf16>, vector<16x16xbf16> -> vector<8x16xf32>
    xegpu.store_nd %z, %c[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    return
  }

  func.func @sums_of_an_argument(%v: vector<8x16xf32>, %to: !xegpu.tensor_desc<16xf32>) {
    %none = arith.constant dense<0.0> : vector<16xf32>
    %sums = vector.multi_reduction <add>, %v, %none [0] : vector<8x16xf32> to vector<16xf32>
    xegpu.store_nd %sums, %to[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    return
  }

  func.func @two_uses_that_disagree(%a: !xegpu.tensor_desc<8x16xf16>, %b: !xegpu.tensor_desc<16x16xf16>, %c: !xegpu.tensor_desc<8x16xf32>, %copy: !xegpu.tensor_desc<16x16xf16>) {
    %x = xegpu.load_nd %a[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
    %y = xegpu.load_nd %b[0, 0] : !xegpu.tensor_desc<16x16xf16> -> vector<16x16xf16>
    %z = xegpu.dpas %x, %y : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    xegpu.store_nd %z, %c[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %y, %copy[0, 0] : vector<16x16xf16>, !xegpu.tensor_desc<16x16xf16>
    return
  }

  func.func @scatter_of_a_gather(%m: memref<128xf16>, %at: vector<16xindex>) {
    %on = arith.constant dense<true> : vector<16xi1>
    %v = xegpu.load %m[%at], %on : memref<128xf16>, vector<16xindex>, vector<16xi1> -> vector<16xf16>
    xegpu.store %v, %m[%at], %on : vector<16xf16>, memref<128xf16>, vector<16xindex>, vector<16xi1>
    return
  }
}
