// RUN: mlir-opt -xegpu-wg-to-sg-distribute %s -o - | FileCheck %s
// The patterns of the workgroup pass where a subgroup holds several tiles, or shares one with others.
#grid = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>
#by_rows = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8], order = [1, 0]>
#by_columns = #xegpu.layout<sg_layout = [2, 2], sg_data = [8, 4], order = [0, 1]>
#strips = #xegpu.layout<sg_layout = [4, 1], sg_data = [2, 32]>
#per_strip = #xegpu.slice<#strips, dims = [1]>
#line = #xegpu.layout<sg_layout = [4], sg_data = [8]>
#lhs = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 16]>
#rhs = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 8]>

gpu.module @unit {
  gpu.func @copy(%src: memref<16x32xf32>, %dst: memref<16x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x32xf32> -> vector<16x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %v, %dst_tile[0, 0] <{layout = #grid}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @shared_tile(%src: memref<4x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<4x32xf32> -> !xegpu.tensor_desc<4x32xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<4x32xf32> -> vector<4x32xf32>
    gpu.return
  }

  gpu.func @product_with_accumulator(%a: memref<16x16xbf16>, %b: memref<16x32xbf16>, %c: memref<16x32xf32>) {
    %a_tile = xegpu.create_nd_tdesc %a : memref<16x16xbf16> -> !xegpu.tensor_desc<16x16xbf16>
    %x = xegpu.load_nd %a_tile[0, 0] <{layout = #lhs}> : !xegpu.tensor_desc<16x16xbf16> -> vector<16x16xbf16>
    %b_tile = xegpu.create_nd_tdesc %b : memref<16x32xbf16> -> !xegpu.tensor_desc<16x32xbf16>
    %y = xegpu.load_nd %b_tile[0, 0] <{layout = #rhs}> : !xegpu.tensor_desc<16x32xbf16> -> vector<16x32xbf16>
    %c_tile = xegpu.create_nd_tdesc %c : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    %old = xegpu.load_nd %c_tile[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<16x32xf32> -> vector<16x32xf32>
    %new = xegpu.dpas %x, %y, %old {layout_a = #lhs, layout_b = #rhs, layout_cd = #grid}
      : vector<16x16xbf16>, vector<16x32xbf16>, vector<16x32xf32> -> vector<16x32xf32>
    xegpu.store_nd %new, %c_tile[0, 0] <{layout = #grid}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @mask_of_two_bounds(%height: i32, %width: i32) {
    %rows = arith.index_cast %height : i32 to index
    %columns = arith.index_cast %width : i32 to index
    %on = vector.create_mask %rows, %columns : vector<16x32xi1>
    %pinned = xegpu.convert_layout %on <{input_layout = #grid, target_layout = #grid}> : vector<16x32xi1>
    gpu.return
  }

  gpu.func @scatter_of_a_step(%dst: memref<64xi32>) {
    %at = vector.step : vector<64xindex>
    %on = vector.constant_mask [50] : vector<64xi1>
    %v = arith.index_cast %at : vector<64xindex> to vector<64xi32>
    xegpu.store %v, %dst[%at], %on <{layout = #line}> : vector<64xi32>, memref<64xi32>, vector<64xindex>, vector<64xi1>
    gpu.return
  }

  gpu.func @transpose(%src: memref<32x16xf32>, %dst: memref<16x32xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<32x16xf32> -> !xegpu.tensor_desc<32x16xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #by_columns}> : !xegpu.tensor_desc<32x16xf32> -> vector<32x16xf32>
    %t = vector.transpose %v, [1, 0] : vector<32x16xf32> to vector<16x32xf32>
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<16x32xf32> -> !xegpu.tensor_desc<16x32xf32>
    xegpu.store_nd %t, %dst_tile[0, 0] <{layout = #by_rows}> : vector<16x32xf32>, !xegpu.tensor_desc<16x32xf32>
    gpu.return
  }

  gpu.func @sums_from_loaded_starts(%src: memref<16x32xi32>, %dst: memref<16xi32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<16x32xi32> -> !xegpu.tensor_desc<16x32xi32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #strips}> : !xegpu.tensor_desc<16x32xi32> -> vector<16x32xi32>
    %at = vector.step : vector<16xindex>
    %on = arith.constant dense<true> : vector<16xi1>
    %starts = xegpu.load %dst[%at], %on <{layout = #per_strip}> : memref<16xi32>, vector<16xindex>, vector<16xi1> -> vector<16xi32>
    %sums = vector.multi_reduction <add>, %v, %starts [1] : vector<16x32xi32> to vector<16xi32>
    xegpu.store %sums, %dst[%at], %on <{layout = #per_strip}> : vector<16xi32>, memref<16xi32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
