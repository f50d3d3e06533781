// RUN: mlir-opt --xegpu-blocking -allow-unregistered-dialect %s | FileCheck %s
// One function for each pattern of the blocking pass.
#tile = #xegpu.layout<inst_data = [8, 16]>
#square = #xegpu.layout<inst_data = [16, 16]>
#turned = #xegpu.layout<inst_data = [16, 8]>
#wide = #xegpu.layout<inst_data = [8, 32]>
#tall = #xegpu.layout<inst_data = [32, 16]>
#rows = #xegpu.layout<inst_data = [1, 16]>
#column = #xegpu.layout<inst_data = [8, 1]>
#row_scale = #xegpu.layout<inst_data = [1, 16]>
#line = #xegpu.layout<inst_data = [16]>
#per_row = #xegpu.slice<#tile, dims = [1]>
#per_column = #xegpu.slice<#tile, dims = [0]>

gpu.module @unit {
  gpu.func @copy_at_an_unknown_row(%src: memref<64x64xf32>, %dst: memref<16x32xf32>) {
    %y = "edge.value"() : () -> index
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf32> -> !xegpu.tensor_desc<16x32xf32, #tile>
    %v = xegpu.load_nd %t[%y, 16] <{layout = #tile}> : !xegpu.tensor_desc<16x32xf32, #tile> -> vector<16x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %v, %dst_tile[0, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @descriptor_arguments(%from: !xegpu.tensor_desc<16x32xf32, #tile>, %to: !xegpu.tensor_desc<16x32xf32, #tile>) {
    %v = xegpu.load_nd %from[0, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x32xf32, #tile> -> vector<16x32xf32>
    xegpu.store_nd %v, %to[0, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32, #tile>
    gpu.return
  }

  gpu.func @prefetch(%src: memref<64x64xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf16> -> !xegpu.tensor_desc<16x32xf16, #tile>
    xegpu.prefetch_nd %t[8, 32] <{layout = #tile}> : !xegpu.tensor_desc<16x32xf16, #tile>
    gpu.return
  }

  gpu.func @product(%a: memref<16x32xf16>, %b: memref<32x32xf16>, %c: memref<16x32xf32>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x32xf16> -> !xegpu.tensor_desc<16x32xf16>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x32xf16> -> vector<16x32xf16>
    %b_tile = xegpu.create_nd_tdesc %b : memref<32x32xf16> -> !xegpu.tensor_desc<32x32xf16>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #square}> : !xegpu.tensor_desc<32x32xf16> -> vector<32x32xf16>
    %z = xegpu.dpas %x, %y {layout_a = #tile, layout_b = #square, layout_cd = #tile}
      : vector<16x32xf16>, vector<32x32xf16> -> vector<16x32xf32>
    %c_tile = xegpu.create_nd_tdesc %c : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %z, %c_tile[0, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @scaled_product(%a: memref<16x64xf8E5M2>, %b: memref<64x16xf8E5M2>, %p: memref<16x2xf8E8M0FNU>, %q: memref<2x16xf8E8M0FNU>, %c: memref<16x16xf32>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x64xf8E5M2> -> !xegpu.tensor_desc<16x64xf8E5M2>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #wide}> : !xegpu.tensor_desc<16x64xf8E5M2> -> vector<16x64xf8E5M2>
    %b_tile = xegpu.create_nd_tdesc %b : memref<64x16xf8E5M2> -> !xegpu.tensor_desc<64x16xf8E5M2>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #tall}> : !xegpu.tensor_desc<64x16xf8E5M2> -> vector<64x16xf8E5M2>
    %p_tile = xegpu.create_nd_tdesc %p : memref<16x2xf8E8M0FNU> -> !xegpu.tensor_desc<16x2xf8E8M0FNU>
    %s = xegpu.load_nd %p_tile[0, 0] <{layout = #column}> : !xegpu.tensor_desc<16x2xf8E8M0FNU> -> vector<16x2xf8E8M0FNU>
    %q_tile = xegpu.create_nd_tdesc %q : memref<2x16xf8E8M0FNU> -> !xegpu.tensor_desc<2x16xf8E8M0FNU>
    %t = xegpu.load_nd %q_tile[0, 0] <{layout = #row_scale}> : !xegpu.tensor_desc<2x16xf8E8M0FNU> -> vector<2x16xf8E8M0FNU>
    %start = arith.constant dense<0.5> : vector<16x16xf32>
    %z = xegpu.dpas_mx %x, %y, %start scale_a = %s scale_b = %t
      {layout_a = #wide, layout_b = #tall, layout_cd = #tile, layout_a_scale = #column, layout_b_scale = #row_scale}
      : (vector<16x64xf8E5M2>, vector<64x16xf8E5M2>, vector<16x16xf32>, vector<16x2xf8E8M0FNU>, vector<2x16xf8E8M0FNU>) -> vector<16x16xf32>
    %c_tile = xegpu.create_nd_tdesc %c : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.store_nd %z, %c_tile[0, 0] <{layout = #tile}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }

  gpu.func @elementwise_on_an_unknown_vector(%dst: memref<16x32xf16>) {
    %v = "edge.value"() : () -> vector<16x32xf32>
    %size = math.absf %v : vector<16x32xf32>
    %short = arith.truncf %size : vector<16x32xf32> to vector<16x32xf16>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf16> -> !xegpu.tensor_desc<16x32xf16>
    xegpu.store_nd %short, %dst_tile[0, 0] <{layout = #tile}> : vector<16x32xf16>, !xegpu.tensor_desc<16x32xf16>
    gpu.return
  }

  gpu.func @gather_and_scatter(%src: i64, %dst: memref<?xf32>, %count: i32) {
    %n = arith.index_cast %count : i32 to index
    %at = vector.step : vector<48xindex>
    %on = vector.create_mask %n : vector<48xi1>
    %v = xegpu.load %src[%at], %on <{layout = #line}> : i64, vector<48xindex>, vector<48xi1> -> vector<48xf32>
    xegpu.store %v, %dst[%at], %on <{layout = #line}> : vector<48xf32>, memref<?xf32>, vector<48xindex>, vector<48xi1>
    gpu.return
  }

  gpu.func @constant_mask() -> vector<16x32xi1> {
    %on = vector.constant_mask [9, 17] : vector<16x32xi1>
    %pinned = xegpu.convert_layout %on <{input_layout = #tile, target_layout = #tile}> : vector<16x32xi1>
    gpu.return %pinned : vector<16x32xi1>
  }

  gpu.func @matrix_copy(%m: !xegpu.mem_desc<32x32xf32>) {
    %v = xegpu.load_matrix %m[0, 0] <{layout = #tile}> : !xegpu.mem_desc<32x32xf32> -> vector<16x32xf32>
    xegpu.store_matrix %v, %m[16, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.mem_desc<32x32xf32>
    gpu.return
  }

  gpu.func @row_sums(%src: memref<16x48xf32>, %dst: memref<16xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %two = arith.constant dense<2.0> : vector<16xf32>
    %sums = vector.multi_reduction <add>, %v, %two [1] : vector<16x48xf32> to vector<16xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    xegpu.store_nd %sums, %dst_tile[0] <{layout = #per_row}> : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }

  gpu.func @broadcast_of_a_row(%src: memref<32xf32>, %dst: memref<16x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<32xf32> -> !xegpu.tensor_desc<32xf32>
    %v = xegpu.load_nd %src_tile[0] <{layout = #per_column}> : !xegpu.tensor_desc<32xf32> -> vector<32xf32>
    %all = vector.broadcast %v : vector<32xf32> to vector<16x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %all, %dst_tile[0, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @transpose(%src: memref<32x16xf32>, %dst: memref<16x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<32x16xf32> -> !xegpu.tensor_desc<32x16xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #turned}> : !xegpu.tensor_desc<32x16xf32> -> vector<32x16xf32>
    %t = vector.transpose %v, [1, 0] : vector<32x16xf32> to vector<16x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %t, %dst_tile[0, 0] <{layout = #tile}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @shape_cast(%src: memref<32xf32>, %dst: memref<1x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<32xf32> -> !xegpu.tensor_desc<32xf32>
    %v = xegpu.load_nd %src_tile[0] <{layout = #line}> : !xegpu.tensor_desc<32xf32> -> vector<32xf32>
    %row = vector.shape_cast %v : vector<32xf32> to vector<1x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<1x32xf32> -> !xegpu.tensor_desc<1x32xf32>
    xegpu.store_nd %row, %dst_tile[0, 0] <{layout = #rows}> : vector<1x32xf32>, !xegpu.tensor_desc<1x32xf32>
    gpu.return
  }

  gpu.func @bitcast(%src: memref<16x32xi32>, %dst: memref<16x64xf16>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x32xi32> -> !xegpu.tensor_desc<16x32xi32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x32xi32> -> vector<16x32xi32>
    %halves = vector.bitcast %v : vector<16x32xi32> to vector<16x64xf16>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x64xf16> -> !xegpu.tensor_desc<16x64xf16>
    xegpu.store_nd %halves, %dst_tile[0, 0] <{layout = #wide}> : vector<16x64xf16>, !xegpu.tensor_desc<16x64xf16>
    gpu.return
  }

  gpu.func @swap_neighbours(%src: memref<16x64xi16>, %dst: memref<16x64xi16>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x64xi16> -> !xegpu.tensor_desc<16x64xi16>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #wide}> : !xegpu.tensor_desc<16x64xi16> -> vector<16x64xi16>
    %even, %odd = vector.deinterleave %v : vector<16x64xi16> -> vector<16x32xi16>
    %swapped = vector.interleave %odd, %even : vector<16x32xi16> -> vector<16x64xi16>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x64xi16> -> !xegpu.tensor_desc<16x64xi16>
    xegpu.store_nd %swapped, %dst_tile[0, 0] <{layout = #wide}> : vector<16x64xi16>, !xegpu.tensor_desc<16x64xi16>
    gpu.return
  }

  gpu.func @conversion(%src: memref<16x32xf16>, %dst: memref<16x32xf16>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x32xf16> -> !xegpu.tensor_desc<16x32xf16>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #square}> : !xegpu.tensor_desc<16x32xf16> -> vector<16x32xf16>
    %cut = xegpu.convert_layout %v <{input_layout = #square, target_layout = #tile}> : vector<16x32xf16>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf16> -> !xegpu.tensor_desc<16x32xf16>
    xegpu.store_nd %cut, %dst_tile[0, 0] <{layout = #tile}> : vector<16x32xf16>, !xegpu.tensor_desc<16x32xf16>
    gpu.return
  }

  gpu.func @loop_that_carries_a_vector(%src: memref<16x32xf32>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    %first = xegpu.load_nd %src_tile[0, 0] <{layout = #tile}> : !xegpu.tensor_desc<16x32xf32> -> vector<16x32xf32>
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%v = %first) -> vector<16x32xf32> {
      %next = arith.mulf %v, %first : vector<16x32xf32>
      scf.yield %next : vector<16x32xf32>
    }
    %pinned = xegpu.convert_layout %last <{input_layout = #tile, target_layout = #tile}> : vector<16x32xf32>
    "edge.use"(%pinned) : (vector<16x32xf32>) -> ()
    gpu.return
  }
}
