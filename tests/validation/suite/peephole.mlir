// RUN: mlir-opt --xevm-attach-target='module=unit chip=pvc' --xegpu-optimize-peephole \
// RUN:   --canonicalize --split-input-file %s | FileCheck %s
// Loads for a transpose become loads of words, and a reduction of two dimensions becomes two.
#across = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#packed = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>
#down = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 2], order = [0, 1]>
#total = #xegpu.slice<#across, dims = [0, 1]>

gpu.module @unit {
  gpu.func @transposed_operand(%src: memref<48x96xbf16>, %a: vector<8x16xbf16>) -> vector<8x16xf32> {
    %t = xegpu.create_nd_tdesc %src : memref<48x96xbf16> -> !xegpu.tensor_desc<16x16xbf16, #down>
    %v = xegpu.load_nd %t[16, 48] {layout = #down} : !xegpu.tensor_desc<16x16xbf16, #down> -> vector<16x16xbf16>
    %b = vector.transpose %v, [1, 0] : vector<16x16xbf16> to vector<16x16xbf16>
    %z = xegpu.dpas %a, %b {layout_a = #across, layout_b = #packed, layout_cd = #across}
      : vector<8x16xbf16>, vector<16x16xbf16> -> vector<8x16xf32>
    gpu.return %z : vector<8x16xf32>
  }

  gpu.func @transposed_in_a_loop(%src: memref<48x96xbf16>, %a: vector<8x16xbf16>, %start: vector<8x16xf32>) -> vector<8x16xf32> {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %c96 = arith.constant 96 : index
    %t = xegpu.create_nd_tdesc %src : memref<48x96xbf16> -> !xegpu.tensor_desc<32x32xbf16, #down>
    %all = scf.for %k = %c0 to %c96 step %c32 iter_args(%c = %start) -> vector<8x16xf32> {
      %v = xegpu.load_nd %t[%c0, %k] {layout = #down} : !xegpu.tensor_desc<32x32xbf16, #down> -> vector<32x32xbf16>
      %part = vector.extract_strided_slice %v {offsets = [16, 16], sizes = [16, 16], strides = [1, 1]} : vector<32x32xbf16> to vector<16x16xbf16>
      %b = vector.transpose %part, [1, 0] : vector<16x16xbf16> to vector<16x16xbf16>
      %z = xegpu.dpas %a, %b, %c {layout_a = #across, layout_b = #packed, layout_cd = #across}
        : vector<8x16xbf16>, vector<16x16xbf16>, vector<8x16xf32> -> vector<8x16xf32>
      scf.yield %z : vector<8x16xf32>
    }
    gpu.return %all : vector<8x16xf32>
  }

  gpu.func @wide_load(%src: memref<64x64xf16>) -> vector<16x16xf16> {
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf16> -> !xegpu.tensor_desc<32x32xf16, #across>
    %v = xegpu.load_nd %t[0, 32] {layout = #across} : !xegpu.tensor_desc<32x32xf16, #across> -> vector<32x32xf16>
    %part = vector.extract_strided_slice %v {offsets = [16, 16], sizes = [16, 16], strides = [1, 1]} : vector<32x32xf16> to vector<16x16xf16>
    gpu.return %part : vector<16x16xf16>
  }

  gpu.func @sum_of_a_block(%src: memref<8x16xf32>, %start: f32) -> f32 {
    %t = xegpu.create_nd_tdesc %src : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32, #across>
    %v = xegpu.load_nd %t[0, 0] {layout = #across} : !xegpu.tensor_desc<8x16xf32, #across> -> vector<8x16xf32>
    %sum = vector.multi_reduction <add>, %v, %start [0, 1] : vector<8x16xf32> to f32
    %pinned = xegpu.convert_layout %sum <{input_layout = #total, target_layout = #total}> : f32
    gpu.return %pinned : f32
  }
}
