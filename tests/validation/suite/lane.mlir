// RUN: mlir-opt --xevm-attach-target='module=unit chip=cri' --allow-unregistered-dialect \
// RUN:   --test-xegpu-sg-to-lane-distribute -split-input-file %s | FileCheck %s
// One function for each pattern of the lane pass. The patterns alone leave casts beside unknown ops.
#across = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#pairs = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 2]>
#packed = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>
#packed_bytes = #xegpu.layout<lane_layout = [1, 16], lane_data = [4, 1]>
#down = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
#down_first = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1], order = [0, 1]>
#line = #xegpu.layout<lane_layout = [16], lane_data = [1]>
#per_column = #xegpu.slice<#across, dims = [0]>
#per_row = #xegpu.slice<#across, dims = [1]>
#total = #xegpu.slice<#line, dims = [0]>

gpu.module @unit {
  gpu.func @descriptor_alone(%src: memref<32x64xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<32x64xf16> -> !xegpu.tensor_desc<8x16xf16, #across>
    gpu.return
  }

  gpu.func @load_of_an_unknown_descriptor(%y: index) {
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<4x16xf32>
    %v = xegpu.load_nd %t[%y, 16] <{layout = #across}> : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    gpu.return
  }

  gpu.func @packed_load() {
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<32x16xbf16>
    %v = xegpu.load_nd %t[0, 0] <{layout = #packed}> : !xegpu.tensor_desc<32x16xbf16> -> vector<32x16xbf16>
    gpu.return
  }

  gpu.func @transposed_load(%dst: memref<8x16xi32>) {
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<16x8xi32>
    %v = xegpu.load_nd %t[0, 8] <{layout = #down_first}> : !xegpu.tensor_desc<16x8xi32> -> vector<16x8xi32>
    %turned = vector.transpose %v, [1, 0] : vector<16x8xi32> to vector<8x16xi32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<8x16xi32> -> !xegpu.tensor_desc<8x16xi32>
    xegpu.store_nd %turned, %dst_tile[0, 0] <{layout = #across}> : vector<8x16xi32>, !xegpu.tensor_desc<8x16xi32>
    gpu.return
  }

  gpu.func @two_blocks(%src: memref<8x32xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<8x32xf16> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>>
    %v = xegpu.load_nd %t[0, 0] <{layout = #across}>
      : !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>> -> vector<16x16xf16>
    gpu.return
  }

  gpu.func @store_of_an_unknown_vector() {
    %v = "edge.value"() : () -> vector<4x16xf32>
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<4x16xf32>
    xegpu.store_nd %v, %t[4, 0] <{layout = #across}> : vector<4x16xf32>, !xegpu.tensor_desc<4x16xf32>
    gpu.return
  }

  gpu.func @copy_between_arguments(%from: !xegpu.tensor_desc<32xf32, #line>, %to: !xegpu.tensor_desc<32xf32, #line>) {
    %v = xegpu.load_nd %from[0] <{layout = #line}> : !xegpu.tensor_desc<32xf32, #line> -> vector<32xf32>
    xegpu.store_nd %v, %to[32] <{layout = #line}> : vector<32xf32>, !xegpu.tensor_desc<32xf32, #line>
    gpu.return
  }

  gpu.func @prefetch() {
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<8x16xf16>
    xegpu.prefetch_nd %t[8, 0] <{layout = #across}> : !xegpu.tensor_desc<8x16xf16>
    gpu.return
  }

  gpu.func @product_of_unknown_vectors() {
    %a = "edge.value"() : () -> vector<4x16xbf16>
    %b = "edge.value"() : () -> vector<16x16xbf16>
    %c = "edge.value"() : () -> vector<4x16xf32>
    %z = xegpu.dpas %a, %b, %c {layout_a = #across, layout_b = #packed, layout_cd = #across}
      : vector<4x16xbf16>, vector<16x16xbf16>, vector<4x16xf32> -> vector<4x16xf32>
    "edge.use"(%z) : (vector<4x16xf32>) -> ()
    gpu.return
  }

  gpu.func @scaled_product(%a: vector<8x32xf8E5M2>, %b: vector<32x16xf8E5M2>, %s: vector<8x1xf8E8M0FNU>, %t: vector<1x16xf8E8M0FNU>) {
    %start = arith.constant dense<0.5> : vector<8x16xf32>
    %z = xegpu.dpas_mx %a, %b, %start scale_a = %s scale_b = %t
      {layout_a = #pairs, layout_b = #packed_bytes, layout_cd = #across,
       layout_a_scale = #xegpu.layout<lane_layout = [8, 1], lane_data = [1, 1]>, layout_b_scale = #across}
      : (vector<8x32xf8E5M2>, vector<32x16xf8E5M2>, vector<8x16xf32>, vector<8x1xf8E8M0FNU>, vector<1x16xf8E8M0FNU>) -> vector<8x16xf32>
    gpu.return
  }

  gpu.func @elementwise() {
    %t = "edge.descriptor"() : () -> !xegpu.tensor_desc<4x16xf32>
    %x = xegpu.load_nd %t[0, 0] <{layout = #across}> : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    %half = arith.constant dense<0.5> : vector<4x16xf32>
    %y = xegpu.load_nd %t[4, 0] <{layout = #across}> : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    %scaled = arith.mulf %x, %half : vector<4x16xf32>
    %z = arith.subf %scaled, %y : vector<4x16xf32>
    %pinned = xegpu.convert_layout %z <{input_layout = #across, target_layout = #across}> : vector<4x16xf32>
    gpu.return
  }

  gpu.func @constant_that_varies() {
    %v = arith.constant dense<[2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]> : vector<16xindex>
    %pinned = xegpu.convert_layout %v <{input_layout = #per_column, target_layout = #per_column}> : vector<16xindex>
    gpu.return
  }

  gpu.func @gather_at_unknown_offsets(%src: memref<?xf32>) {
    %at = "edge.value"() : () -> vector<16xindex>
    %on = "edge.value"() : () -> vector<16xi1>
    %v = xegpu.load %src[%at], %on <{layout = #line}> : memref<?xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    "edge.use"(%v) : (vector<16xf32>) -> ()
    gpu.return
  }

  gpu.func @scatter_under_a_mask(%dst: memref<?xf16>, %v: vector<16xf16>, %n: index) {
    %at = vector.step : vector<16xindex>
    %on = vector.create_mask %n : vector<16xi1>
    xegpu.store %v, %dst[%at], %on <{layout = #line}> : vector<16xf16>, memref<?xf16>, vector<16xindex>, vector<16xi1>
    gpu.return
  }

  gpu.func @constant_mask() {
    %on = vector.constant_mask [3, 5] : vector<4x16xi1>
    %pinned = xegpu.convert_layout %on <{input_layout = #across, target_layout = #across}> : vector<4x16xi1>
    gpu.return
  }

  gpu.func @matrix_copy(%m: !xegpu.mem_desc<8x32xf32>, %y: index) {
    %v = xegpu.load_matrix %m[%y, 0] <{layout = #across}> : !xegpu.mem_desc<8x32xf32>, index -> vector<1x16xf32>
    xegpu.store_matrix %v, %m[%y, 16] <{layout = #across}> : vector<1x16xf32>, !xegpu.mem_desc<8x32xf32>, index
    gpu.return
  }

  gpu.func @sum_of_a_line() {
    %v = "edge.value"() : () -> vector<32xf32>
    %sum = vector.reduction <add>, %v : vector<32xf32> into f32
    %pinned = xegpu.convert_layout %sum <{input_layout = #total, target_layout = #total}> : f32
    "edge.use"(%pinned) : (f32) -> ()
    gpu.return
  }

  gpu.func @sums_inside_lanes() {
    %v = "edge.value"() : () -> vector<4x16xi32>
    %start = "edge.value"() : () -> vector<16xi32>
    %sums = vector.multi_reduction <add>, %v, %start [0] : vector<4x16xi32> to vector<16xi32>
    %pinned = xegpu.convert_layout %sums <{input_layout = #per_column, target_layout = #per_column}> : vector<16xi32>
    gpu.return
  }

  gpu.func @maxima_across_lanes() {
    %v = "edge.value"() : () -> vector<2x16xf32>
    %floor = arith.constant dense<-1.0> : vector<2xf32>
    %most = vector.multi_reduction <maximumf>, %v, %floor [1] : vector<2x16xf32> to vector<2xf32>
    %pinned = xegpu.convert_layout %most <{input_layout = #per_row, target_layout = #per_row}> : vector<2xf32>
    gpu.return
  }

  gpu.func @broadcast_of_a_row() {
    %v = "edge.value"() : () -> vector<16xf16>
    %all = vector.broadcast %v : vector<16xf16> to vector<4x16xf16>
    %pinned = xegpu.convert_layout %all <{input_layout = #across, target_layout = #across}> : vector<4x16xf16>
    gpu.return
  }

  gpu.func @broadcast_of_a_scalar(%s: f16) {
    %to = "edge.descriptor"() : () -> !xegpu.tensor_desc<4x16xf16>
    %all = vector.broadcast %s : f16 to vector<4x16xf16>
    xegpu.store_nd %all, %to[0, 0] <{layout = #across}> : vector<4x16xf16>, !xegpu.tensor_desc<4x16xf16>
    gpu.return
  }

  gpu.func @shape_cast() {
    %v = "edge.value"() : () -> vector<16xf32>
    %row = vector.shape_cast %v : vector<16xf32> to vector<1x16xf32>
    %pinned = xegpu.convert_layout %row <{input_layout = #across, target_layout = #across}> : vector<1x16xf32>
    gpu.return
  }

  gpu.func @bitcast() {
    %v = "edge.value"() : () -> vector<4x32xi16>
    %words = vector.bitcast %v : vector<4x32xi16> to vector<4x16xi32>
    %pinned = xegpu.convert_layout %words <{input_layout = #across, target_layout = #across}> : vector<4x16xi32>
    gpu.return
  }

  gpu.func @interleave() {
    %x = "edge.value"() : () -> vector<2x16xi8>
    %y = "edge.value"() : () -> vector<2x16xi8>
    %both = vector.interleave %x, %y : vector<2x16xi8> -> vector<2x32xi8>
    %pinned = xegpu.convert_layout %both <{input_layout = #pairs, target_layout = #pairs}> : vector<2x32xi8>
    gpu.return
  }

  gpu.func @deinterleave() {
    %v = "edge.value"() : () -> vector<2x32xi8>
    %even, %odd = vector.deinterleave %v : vector<2x32xi8> -> vector<2x16xi8>
    %gap = arith.subi %odd, %even : vector<2x16xi8>
    %pinned = xegpu.convert_layout %gap <{input_layout = #across, target_layout = #across}> : vector<2x16xi8>
    gpu.return
  }

  gpu.func @extract_a_row() {
    %v = "edge.value"() : () -> vector<4x16xf32>
    %row = vector.extract %v[2] : vector<16xf32> from vector<4x16xf32>
    %pinned = xegpu.convert_layout %row <{input_layout = #line, target_layout = #line}> : vector<16xf32>
    gpu.return
  }

  gpu.func @insert_a_row() {
    %v = "edge.value"() : () -> vector<4x16xf32>
    %row = "edge.value"() : () -> vector<16xf32>
    %new = vector.insert %row, %v[1] : vector<16xf32> into vector<4x16xf32>
    %pinned = xegpu.convert_layout %new <{input_layout = #across, target_layout = #across}> : vector<4x16xf32>
    gpu.return
  }

  gpu.func @extract_a_slice() {
    %v = "edge.value"() : () -> vector<6x48xf32>
    %part = vector.extract_strided_slice %v {offsets = [2, 16], sizes = [4, 16], strides = [1, 1]}
      : vector<6x48xf32> to vector<4x16xf32>
    %pinned = xegpu.convert_layout %part <{input_layout = #across, target_layout = #across}> : vector<4x16xf32>
    gpu.return
  }

  gpu.func @insert_a_slice() {
    %v = "edge.value"() : () -> vector<6x48xf32>
    %part = "edge.value"() : () -> vector<4x16xf32>
    %new = vector.insert_strided_slice %part, %v {offsets = [1, 32], strides = [1, 1]}
      : vector<4x16xf32> into vector<6x48xf32>
    %pinned = xegpu.convert_layout %new <{input_layout = #across, target_layout = #across}> : vector<6x48xf32>
    gpu.return
  }
}
