// RUN: mlir-opt --xegpu-wg-to-sg-distribute -allow-unregistered-dialect -split-input-file %s | FileCheck %s
// Unit tests care only for the shape of the output, so their guards and offsets often make no sense.
#grid = #xegpu.layout<sg_layout = [4, 2], sg_data = [16, 32], lane_layout = [4, 8], lane_data = [1, 1]>
#small = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32]>
#line = #xegpu.layout<sg_layout = [8], sg_data = [16], inst_data = [16]>
#box = #xegpu.layout<sg_layout = [2, 2, 2], sg_data = [1, 8, 16]>
#rounds = #xegpu.layout<sg_layout = [4, 2], sg_data = [8, 16]>
#per_row = #xegpu.slice<#grid, dims = [1]>
#per_plane = #xegpu.slice<#box, dims = [1, 2]>
#total = #xegpu.slice<#grid, dims = [0, 1]>

gpu.module @unit {
  gpu.func @guard_narrower_than_its_range(%src: memref<32x64xf32>) {
    %id = gpu.subgroup_id : index
    %c2 = arith.constant 2 : index
    %chosen = arith.cmpi slt, %id, %c2 : index
    scf.if %chosen {
      %t = xegpu.create_nd_tdesc %src : memref<32x64xf32> -> !xegpu.tensor_desc<32x64xf32>
      %v = xegpu.load_nd %t[0, 0] <{layout = #small}> : !xegpu.tensor_desc<32x64xf32> -> vector<32x64xf32>
    } {sg_id_range = #xegpu.range<[0, 4]>}
    gpu.return
  }

  gpu.func @guard_wider_than_its_range(%src: memref<32x64xf32>, %other: memref<64x64xf32>) {
    %u = xegpu.create_nd_tdesc %other : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32>
    %w = xegpu.load_nd %u[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
    %id = gpu.subgroup_id : index
    %c1 = arith.constant 1 : index
    %chosen = arith.cmpi sge, %id, %c1 : index
    scf.if %chosen {
      %t = xegpu.create_nd_tdesc %src : memref<32x64xf32> -> !xegpu.tensor_desc<32x64xf32>
      %v = xegpu.load_nd %t[0, 0] <{layout = #small}> : !xegpu.tensor_desc<32x64xf32> -> vector<32x64xf32>
      %root = math.sqrt %v : vector<32x64xf32>
      %pinned = xegpu.convert_layout %root <{input_layout = #small, target_layout = #small}> : vector<32x64xf32>
    } {sg_id_range = #xegpu.range<[1, 5]>}
    gpu.return
  }

  gpu.func @scatter_to_one_cell(%dst: memref<128xi16>) {
    %v = arith.constant dense<9> : vector<128xi16>
    %at = arith.constant dense<5> : vector<128xindex>
    %on = arith.constant dense<true> : vector<128xi1>
    xegpu.store %v, %dst[%at], %on <{layout = #line}> : vector<128xi16>, memref<128xi16>, vector<128xindex>, vector<128xi1>
    gpu.return
  }

  gpu.func @gather_of_one_cell(%src: memref<?xf32>) {
    %at = arith.constant dense<5> : vector<64x64xindex>
    %on = arith.constant dense<true> : vector<64x64xi1>
    %v = xegpu.load %src[%at], %on <{layout = #grid}> : memref<?xf32>, vector<64x64xindex>, vector<64x64xi1> -> vector<64x64xf32>
    gpu.return
  }

  gpu.func @block_larger_than_its_memory(%m: memref<16x16xf32>) {
    %t = xegpu.create_nd_tdesc %m : memref<16x16xf32> -> !xegpu.tensor_desc<64x64xf32>
    %v = xegpu.load_nd %t[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
    xegpu.store_nd %v, %t[0, 0] <{layout = #grid}> : vector<64x64xf32>, !xegpu.tensor_desc<64x64xf32>
    gpu.return
  }

  gpu.func @unused_sums_across_subgroups(%src: memref<64x64xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32>
    %v = xegpu.load_nd %t[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
    %start = arith.constant dense<2.0> : vector<64xf32>
    %sums = vector.multi_reduction <add>, %v, %start [1] : vector<64x64xf32> to vector<64xf32>
    %pinned = xegpu.convert_layout %sums <{input_layout = #per_row, target_layout = #per_row}> : vector<64xf32>
    gpu.return
  }

  gpu.func @unused_sums_of_planes(%src: memref<?xf32>) {
    %at = arith.constant dense<3> : vector<2x16x32xindex>
    %on = arith.constant dense<true> : vector<2x16x32xi1>
    %v = xegpu.load %src[%at], %on <{layout = #box}> : memref<?xf32>, vector<2x16x32xindex>, vector<2x16x32xi1> -> vector<2x16x32xf32>
    %start = arith.constant dense<0.0> : vector<2xf32>
    %sums = vector.multi_reduction <add>, %v, %start [1, 2] : vector<2x16x32xf32> to vector<2xf32>
    %pinned = xegpu.convert_layout %sums <{input_layout = #per_plane, target_layout = #per_plane}> : vector<2xf32>
    gpu.return
  }

  gpu.func @unused_total(%src: memref<64x64xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32>
    %v = xegpu.load_nd %t[0, 0] <{layout = #grid}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
    %start = arith.constant 2.0 : f32
    %sum = vector.multi_reduction <add>, %v, %start [0, 1] : vector<64x64xf32> to f32
    %pinned = xegpu.convert_layout %sum <{input_layout = #total, target_layout = #total}> : f32
    gpu.return
  }

  gpu.func @unused_result_of_a_loop(%src: memref<?x64xf32>, %rows: index) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %none = arith.constant dense<0.0> : vector<64x64xf32>
    %t = xegpu.create_nd_tdesc %src, shape: [%rows, 64], strides: [64, 1] : memref<?x64xf32> -> !xegpu.tensor_desc<64x64xf32>
    %all = scf.for %y = %c0 to %rows step %c64 iter_args(%so_far = %none) -> vector<64x64xf32> {
      %v = xegpu.load_nd %t[%y, 0] <{layout = #rounds}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
      %next = arith.addf %so_far, %v : vector<64x64xf32>
      scf.yield %next : vector<64x64xf32>
    }
    %pinned = xegpu.convert_layout %all <{input_layout = #rounds, target_layout = #rounds}> : vector<64x64xf32>
    gpu.return
  }

  gpu.func @unused_value_in_a_loop(%src: memref<512x64xf32>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c512 = arith.constant 512 : index
    %t = xegpu.create_nd_tdesc %src : memref<512x64xf32> -> !xegpu.tensor_desc<64x64xf32>
    scf.for %y = %c0 to %c512 step %c64 {
      %v = xegpu.load_nd %t[%y, 0] <{layout = #grid}> : !xegpu.tensor_desc<64x64xf32> -> vector<64x64xf32>
    }
    gpu.return
  }

  gpu.func @descriptor_alone_in_rounds(%src: memref<64x64xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<64x64xf32> -> !xegpu.tensor_desc<64x64xf32, #rounds>
    gpu.return
  }

  gpu.func @constant_with_two_strides() {
    %v = arith.constant dense<[[0, 3, 6, 9], [40, 43, 46, 49], [80, 83, 86, 89], [120, 123, 126, 129]]> : vector<4x4xindex>
    %pinned = xegpu.convert_layout %v
      <{input_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 2]>, target_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [1, 2]>}>
      : vector<4x4xindex>
    gpu.return
  }
}
