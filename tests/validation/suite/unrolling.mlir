// RUN: mlir-opt --test-xegpu-unrolling-patterns --split-input-file %s | FileCheck %s
// The blocking patterns alone. They leave casts at arguments and at results.
#tile = #xegpu.layout<inst_data = [8, 16]>
#square = #xegpu.layout<inst_data = [16, 16]>
#line = #xegpu.layout<inst_data = [16]>

gpu.module @unit {
  gpu.func @returned_descriptor(%src: memref<40x48xf32>) -> !xegpu.tensor_desc<16x48xf32, #tile> {
    %t = xegpu.create_nd_tdesc %src : memref<40x48xf32> -> !xegpu.tensor_desc<16x48xf32, #tile>
    gpu.return %t : !xegpu.tensor_desc<16x48xf32, #tile>
  }

  gpu.func @returned_load(%src: memref<40x48xf32>, %y: index) -> vector<16x48xf32> {
    %t = xegpu.create_nd_tdesc %src : memref<40x48xf32> -> !xegpu.tensor_desc<16x48xf32, #tile>
    %v = xegpu.load_nd %t[%y, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x48xf32, #tile> -> vector<16x48xf32>
    gpu.return %v : vector<16x48xf32>
  }

  gpu.func @stored_argument(%v: vector<48xf32>, %to: !xegpu.tensor_desc<48xf32, #line>) {
    xegpu.store_nd %v, %to[16] <{layout = #line}> : vector<48xf32>, !xegpu.tensor_desc<48xf32, #line>
    gpu.return
  }

  gpu.func @product_of_arguments(%a: vector<16x32xf16>, %b: vector<32x32xf16>) -> vector<16x32xf32> {
    %z = xegpu.dpas %a, %b {layout_a = #tile, layout_b = #square, layout_cd = #tile}
      : vector<16x32xf16>, vector<32x32xf16> -> vector<16x32xf32>
    gpu.return %z : vector<16x32xf32>
  }

  gpu.func @gather_of_arguments(%src: ui64, %at: vector<32xindex>, %on: vector<32xi1>) -> vector<32xf32> {
    %v = xegpu.load %src[%at], %on <{layout = #line}> : ui64, vector<32xindex>, vector<32xi1> -> vector<32xf32>
    gpu.return %v : vector<32xf32>
  }
}
