// RUN: mlir-opt --xegpu-wg-to-sg-distribute --allow-unregistered-dialect -split-input-file %s | FileCheck %s
// One function for each pattern of the workgroup pass. Each subgroup holds one tile.
#grid = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 16]>
#by_columns = #xegpu.layout<sg_layout = [3, 2], sg_data = [16, 8], order = [0, 1]>
#by_rows = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 16], order = [1, 0]>
#shifted = #xegpu.layout<sg_layout = [1, 6], sg_data = [16, 8]>
#strips = #xegpu.layout<sg_layout = [6, 1], sg_data = [4, 32]>
#wide = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 32]>
#line = #xegpu.layout<sg_layout = [6], sg_data = [16]>
#lhs = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 64]>
#rhs = #xegpu.layout<sg_layout = [2, 3], sg_data = [64, 16]>
#lhs_scale = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 2]>
#rhs_scale = #xegpu.layout<sg_layout = [2, 3], sg_data = [2, 16]>
#column = #xegpu.layout<sg_layout = [2, 3], sg_data = [8, 1]>
#box = #xegpu.layout<sg_layout = [2, 1, 3], sg_data = [8, 1, 16]>
#per_row = #xegpu.slice<#grid, dims = [1]>
#per_column = #xegpu.slice<#grid, dims = [0]>
#per_strip = #xegpu.slice<#strips, dims = [1]>

gpu.module @unit {
  gpu.func @descriptor_alone(%src: memref<40x96xf16>, %other: memref<40x96xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<40x96xf16> -> !xegpu.tensor_desc<16x48xf16, #grid>
    gpu.return
  }

  gpu.func @descriptor_of_an_address(%base: i64, %rows: index, %pitch: index, %dst: memref<16x48xf32>) {
    %t = xegpu.create_nd_tdesc %base, shape: [%rows, 48], strides: [%pitch, 1] : i64 -> !xegpu.tensor_desc<16x48xf32>
    %v = xegpu.load_nd %t[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    xegpu.store_nd %v, %dst_tile[0, 0] <{layout = #grid}> : vector<16x48xf32>, !xegpu.tensor_desc<16x48xf32>
    gpu.return
  }

  gpu.func @load_that_nothing_uses(%src: memref<40x96xf16>, %y: index) {
    %t = xegpu.create_nd_tdesc %src : memref<40x96xf16> -> !xegpu.tensor_desc<16x48xf16>
    %v = xegpu.load_nd %t[%y, 48] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf16> -> vector<16x48xf16>
    gpu.return
  }

  gpu.func @copy_at_unknown_offsets(%src: memref<40x96xi32>, %dst: memref<40x96xi32>) {
    %y = "edge.value"() : () -> index
    %x = "edge.value"() : () -> index
    %from = xegpu.create_nd_tdesc %src : memref<40x96xi32> -> !xegpu.tensor_desc<16x48xi32, #grid>
    %v = xegpu.load_nd %from[%y, %x] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi32, #grid> -> vector<16x48xi32>
    %to = xegpu.create_nd_tdesc %dst : memref<40x96xi32> -> !xegpu.tensor_desc<16x48xi32, #grid>
    xegpu.store_nd %v, %to[%x, %y] <{layout = #grid}> : vector<16x48xi32>, !xegpu.tensor_desc<16x48xi32, #grid>
    gpu.return
  }

  gpu.func @prefetch(%src: memref<40x96xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<40x96xf16> -> !xegpu.tensor_desc<16x48xf16>
    xegpu.prefetch_nd %t[16, 48] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf16>
    gpu.return
  }

  gpu.func @product(%a: memref<16x64xf16>, %b: memref<64x48xf16>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x64xf16> -> !xegpu.tensor_desc<16x64xf16>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #lhs}> : !xegpu.tensor_desc<16x64xf16> -> vector<16x64xf16>
    %b_tile = xegpu.create_nd_tdesc %b : memref<64x48xf16> -> !xegpu.tensor_desc<64x48xf16>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #rhs}> : !xegpu.tensor_desc<64x48xf16> -> vector<64x48xf16>
    %z = xegpu.dpas %x, %y {layout_a = #lhs, layout_b = #rhs, layout_cd = #grid}
      : vector<16x64xf16>, vector<64x48xf16> -> vector<16x48xf32>
    gpu.return
  }

  gpu.func @scaled_product(%a: memref<16x64xf8E4M3FN>, %b: memref<64x48xf8E4M3FN>, %p: memref<16x2xf8E8M0FNU>, %q: memref<2x48xf8E8M0FNU>, %c: memref<16x48xf32>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x64xf8E4M3FN> -> !xegpu.tensor_desc<16x64xf8E4M3FN>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #lhs}> : !xegpu.tensor_desc<16x64xf8E4M3FN> -> vector<16x64xf8E4M3FN>
    %b_tile = xegpu.create_nd_tdesc %b : memref<64x48xf8E4M3FN> -> !xegpu.tensor_desc<64x48xf8E4M3FN>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #rhs}> : !xegpu.tensor_desc<64x48xf8E4M3FN> -> vector<64x48xf8E4M3FN>
    %p_tile = xegpu.create_nd_tdesc %p : memref<16x2xf8E8M0FNU> -> !xegpu.tensor_desc<16x2xf8E8M0FNU>
    %s = xegpu.load_nd %p_tile[0, 0] <{layout = #lhs_scale}> : !xegpu.tensor_desc<16x2xf8E8M0FNU> -> vector<16x2xf8E8M0FNU>
    %q_tile = xegpu.create_nd_tdesc %q : memref<2x48xf8E8M0FNU> -> !xegpu.tensor_desc<2x48xf8E8M0FNU>
    %t = xegpu.load_nd %q_tile[0, 0] <{layout = #rhs_scale}> : !xegpu.tensor_desc<2x48xf8E8M0FNU> -> vector<2x48xf8E8M0FNU>
    %start = arith.constant dense<0.5> : vector<16x48xf32>
    %z = xegpu.dpas_mx %x, %y, %start scale_a = %s scale_b = %t
      {layout_a = #lhs, layout_b = #rhs, layout_cd = #grid, layout_a_scale = #lhs_scale, layout_b_scale = #rhs_scale}
      : (vector<16x64xf8E4M3FN>, vector<64x48xf8E4M3FN>, vector<16x48xf32>, vector<16x2xf8E8M0FNU>, vector<2x48xf8E8M0FNU>) -> vector<16x48xf32>
    %c_tile = xegpu.create_nd_tdesc %c : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    xegpu.store_nd %z, %c_tile[0, 0] <{layout = #grid}> : vector<16x48xf32>, !xegpu.tensor_desc<16x48xf32>
    gpu.return
  }

  gpu.func @elementwise(%a: memref<16x48xf32>, %b: memref<16x48xf32>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %b_tile = xegpu.create_nd_tdesc %b : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %less = arith.cmpf olt, %x, %y : vector<16x48xf32>
    %root = math.sqrt %y : vector<16x48xf32>
    %z = arith.select %less, %root, %x : vector<16x48xi1>, vector<16x48xf32>
    %pinned = xegpu.convert_layout %z <{input_layout = #grid, target_layout = #grid}> : vector<16x48xf32>
    gpu.return
  }

  gpu.func @splat() {
    %v = arith.constant dense<-3> : vector<16x48xi16>
    %pinned = xegpu.convert_layout %v <{input_layout = #grid, target_layout = #grid}> : vector<16x48xi16>
    gpu.return
  }

  gpu.func @constant_with_a_stride(%dst: memref<64xi32>, %n: i32) {
    %at = arith.constant dense<[1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34]> : vector<12xindex>
    %on = arith.constant dense<true> : vector<12xi1>
    %v = vector.broadcast %n : i32 to vector<12xi32>
    xegpu.store %v, %dst[%at], %on <{layout = #xegpu.layout<sg_layout = [6], sg_data = [2]>}> : vector<12xi32>, memref<64xi32>, vector<12xindex>, vector<12xi1>
    gpu.return
  }

  gpu.func @broadcast_of_a_column(%src: memref<16x1xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x1xf32> -> !xegpu.tensor_desc<16x1xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #column}> : !xegpu.tensor_desc<16x1xf32> -> vector<16x1xf32>
    %all = vector.broadcast %v : vector<16x1xf32> to vector<16x48xf32>
    %pinned = xegpu.convert_layout %all <{input_layout = #grid, target_layout = #grid}> : vector<16x48xf32>
    gpu.return
  }

  gpu.func @broadcast_of_an_unknown_scalar(%dst: memref<16x48xf32>) {
    %s = "edge.value"() : () -> f32
    %all = vector.broadcast %s : f32 to vector<16x48xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    xegpu.store_nd %all, %dst_tile[0, 0] <{layout = #grid}> : vector<16x48xf32>, !xegpu.tensor_desc<16x48xf32>
    gpu.return
  }

  gpu.func @step_of_a_slice() {
    %v = vector.step : vector<48xindex>
    %pinned = xegpu.convert_layout %v <{input_layout = #per_column, target_layout = #per_column}> : vector<48xindex>
    gpu.return
  }

  gpu.func @gather_and_scatter(%src: memref<?xf16>, %dst: memref<?xf16>, %count: i32) {
    %n = arith.index_cast %count : i32 to index
    %at = vector.step : vector<96xindex>
    %on = vector.create_mask %n : vector<96xi1>
    %v = xegpu.load %src[%at], %on <{layout = #line}> : memref<?xf16>, vector<96xindex>, vector<96xi1> -> vector<96xf16>
    xegpu.store %v, %dst[%at], %on <{layout = #line}> : vector<96xf16>, memref<?xf16>, vector<96xindex>, vector<96xi1>
    gpu.return
  }

  gpu.func @constant_mask() {
    %on = vector.constant_mask [11, 20] : vector<16x48xi1>
    %pinned = xegpu.convert_layout %on <{input_layout = #grid, target_layout = #grid}> : vector<16x48xi1>
    gpu.return
  }

  gpu.func @matrix_load(%m: !xegpu.mem_desc<32x48xf32>) {
    %v = xegpu.load_matrix %m[16, 0] <{layout = #grid}> : !xegpu.mem_desc<32x48xf32> -> vector<16x48xf32>
    gpu.return
  }

  gpu.func @matrix_store(%bytes: memref<3072xi8, 3>, %src: memref<16x48xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %m = xegpu.create_mem_desc %bytes : memref<3072xi8, 3> -> !xegpu.mem_desc<16x48xf32>
    xegpu.store_matrix %v, %m[0, 0] <{layout = #grid}> : vector<16x48xf32>, !xegpu.mem_desc<16x48xf32>
    gpu.return
  }

  gpu.func @sums_inside_subgroups(%src: memref<24x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<24x32xf32> -> !xegpu.tensor_desc<24x32xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #strips}> : !xegpu.tensor_desc<24x32xf32> -> vector<24x32xf32>
    %one = arith.constant dense<1.0> : vector<24xf32>
    %sums = vector.multi_reduction <add>, %v, %one [1] : vector<24x32xf32> to vector<24xf32>
    %pinned = xegpu.convert_layout %sums <{input_layout = #per_strip, target_layout = #per_strip}> : vector<24xf32>
    gpu.return
  }

  gpu.func @maxima_across_subgroups(%src: memref<16x48xi32>, %dst: memref<16xi32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xi32> -> !xegpu.tensor_desc<16x48xi32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi32> -> vector<16x48xi32>
    %floor = arith.constant dense<-7> : vector<16xi32>
    %most = vector.multi_reduction <maxsi>, %v, %floor [1] : vector<16x48xi32> to vector<16xi32>
    %at = vector.step : vector<16xindex>
    %on = arith.constant dense<true> : vector<16xi1>
    xegpu.store %most, %dst[%at], %on <{layout = #per_row}> : vector<16xi32>, memref<16xi32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }

  gpu.func @transpose(%src: memref<48x16xf32>, %dst: memref<16x48xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<48x16xf32> -> !xegpu.tensor_desc<48x16xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #by_columns}> : !xegpu.tensor_desc<48x16xf32> -> vector<48x16xf32>
    %t = vector.transpose %v, [1, 0] : vector<48x16xf32> to vector<16x48xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    xegpu.store_nd %t, %dst_tile[0, 0] <{layout = #by_rows}> : vector<16x48xf32>, !xegpu.tensor_desc<16x48xf32>
    gpu.return
  }

  gpu.func @shape_cast_adds_a_unit_dimension() {
    %v = vector.step : vector<48xindex>
    %row = vector.shape_cast %v : vector<48xindex> to vector<1x48xindex>
    %all = vector.broadcast %row : vector<1x48xindex> to vector<16x48xindex>
    %pinned = xegpu.convert_layout %all <{input_layout = #grid, target_layout = #grid}> : vector<16x48xindex>
    gpu.return
  }

  gpu.func @bitcast(%src: memref<16x48xi32>, %dst: memref<16x96xi16>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xi32> -> !xegpu.tensor_desc<16x48xi32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi32> -> vector<16x48xi32>
    %halves = vector.bitcast %v : vector<16x48xi32> to vector<16x96xi16>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x96xi16> -> !xegpu.tensor_desc<16x96xi16>
    xegpu.store_nd %halves, %dst_tile[0, 0] <{layout = #wide}> : vector<16x96xi16>, !xegpu.tensor_desc<16x96xi16>
    gpu.return
  }

  gpu.func @interleave(%a: memref<16x48xi8>, %b: memref<16x48xi8>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x48xi8> -> !xegpu.tensor_desc<16x48xi8>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi8> -> vector<16x48xi8>
    %b_tile = xegpu.create_nd_tdesc %b : memref<16x48xi8> -> !xegpu.tensor_desc<16x48xi8>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi8> -> vector<16x48xi8>
    %both = vector.interleave %x, %y : vector<16x48xi8> -> vector<16x96xi8>
    %pinned = xegpu.convert_layout %both <{input_layout = #wide, target_layout = #wide}> : vector<16x96xi8>
    gpu.return
  }

  gpu.func @deinterleave(%src: memref<16x96xi8>, %dst: memref<16x48xi8>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x96xi8> -> !xegpu.tensor_desc<16x96xi8>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #wide}> : !xegpu.tensor_desc<16x96xi8> -> vector<16x96xi8>
    %even, %odd = vector.deinterleave %v : vector<16x96xi8> -> vector<16x48xi8>
    %gap = arith.subi %odd, %even : vector<16x48xi8>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xi8> -> !xegpu.tensor_desc<16x48xi8>
    xegpu.store_nd %gap, %dst_tile[0, 0] <{layout = #grid}> : vector<16x48xi8>, !xegpu.tensor_desc<16x48xi8>
    gpu.return
  }

  gpu.func @conversion_through_shared_memory(%src: memref<16x48xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
    %moved = xegpu.convert_layout %v <{input_layout = #grid, target_layout = #shifted}> : vector<16x48xf32>
    gpu.return
  }

  gpu.func @counted_loop(%src: memref<?x48xi32>, %dst: memref<16x48xi32>, %rows: index) {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %none = arith.constant dense<0> : vector<16x48xi32>
    %t = xegpu.create_nd_tdesc %src, shape: [%rows, 48], strides: [48, 1] : memref<?x48xi32> -> !xegpu.tensor_desc<16x48xi32>
    %all = scf.for %y = %c0 to %rows step %c16 iter_args(%so_far = %none) -> vector<16x48xi32> {
      %v = xegpu.load_nd %t[%y, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xi32> -> vector<16x48xi32>
      %next = arith.xori %so_far, %v : vector<16x48xi32>
      scf.yield %next : vector<16x48xi32>
    }
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xi32> -> !xegpu.tensor_desc<16x48xi32>
    xegpu.store_nd %all, %dst_tile[0, 0] <{layout = #grid}> : vector<16x48xi32>, !xegpu.tensor_desc<16x48xi32>
    gpu.return
  }

  gpu.func @branch_on_an_unknown_flag(%a: memref<96xf32>, %b: memref<96xf32>, %dst: memref<96xf32>) {
    %flag = "edge.value"() : () -> i1
    %v = scf.if %flag -> vector<96xf32> {
      %a_tile = xegpu.create_nd_tdesc %a : memref<96xf32> -> !xegpu.tensor_desc<96xf32>
      %x = xegpu.load_nd %a_tile[0] <{layout = #line}> : !xegpu.tensor_desc<96xf32> -> vector<96xf32>
      scf.yield %x : vector<96xf32>
    } else {
      %b_tile = xegpu.create_nd_tdesc %b : memref<96xf32> -> !xegpu.tensor_desc<96xf32>
      %y = xegpu.load_nd %b_tile[0] <{layout = #line}> : !xegpu.tensor_desc<96xf32> -> vector<96xf32>
      scf.yield %y : vector<96xf32>
    }
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<96xf32> -> !xegpu.tensor_desc<96xf32>
    xegpu.store_nd %v, %dst_tile[0] <{layout = #line}> : vector<96xf32>, !xegpu.tensor_desc<96xf32>
    gpu.return
  }

  gpu.func @while_loop(%src: memref<96xf32>, %dst: memref<96xf32>, %n: i32) {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %src_tile = xegpu.create_nd_tdesc %src : memref<96xf32> -> !xegpu.tensor_desc<96xf32>
    %first = xegpu.load_nd %src_tile[0] <{layout = #line}> : !xegpu.tensor_desc<96xf32> -> vector<96xf32>
    %last:2 = scf.while (%v = %first, %left = %n) : (vector<96xf32>, i32) -> (vector<96xf32>, i32) {
      %more = arith.cmpi sgt, %left, %zero : i32
      scf.condition(%more) %v, %left : vector<96xf32>, i32
    } do {
    ^bb0(%v: vector<96xf32>, %left: i32):
      %square = arith.mulf %v, %v : vector<96xf32>
      %pinned = xegpu.convert_layout %square <{input_layout = #line, target_layout = #line}> : vector<96xf32>
      %fewer = arith.subi %left, %one : i32
      scf.yield %pinned, %fewer : vector<96xf32>, i32
    }
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<96xf32> -> !xegpu.tensor_desc<96xf32>
    xegpu.store_nd %last#0, %dst_tile[0] <{layout = #line}> : vector<96xf32>, !xegpu.tensor_desc<96xf32>
    gpu.return
  }

  gpu.func @some_subgroups_only(%src: memref<16x48xf32>, %dst: memref<16x48xf32>) {
    %id = gpu.subgroup_id : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %above = arith.cmpi sge, %id, %c2 : index
    %below = arith.cmpi slt, %id, %c8 : index
    %chosen = arith.andi %above, %below : i1
    scf.if %chosen {
      %src_tile = xegpu.create_nd_tdesc %src : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
      %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x48xf32> -> vector<16x48xf32>
      %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x48xf32> -> !xegpu.tensor_desc<16x48xf32>
      xegpu.store_nd %v, %dst_tile[0, 0] <{layout = #grid}> : vector<16x48xf32>, !xegpu.tensor_desc<16x48xf32>
    } {sg_id_range = #xegpu.range<[2, 8]>}
    gpu.return
  }
}
