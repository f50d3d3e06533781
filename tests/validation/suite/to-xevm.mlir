// RUN: mlir-opt -convert-xegpu-to-xevm -split-input-file %s | FileCheck %s
// RUN: mlir-opt %s -convert-xegpu-to-xevm -cse -canonicalize | FileCheck %s
// One function for each pattern of the conversion to XeVM. All are written for single lanes.
gpu.module @unit [#xevm.target<chip = "pvc">] {
  gpu.func @block_update(%src: memref<24x48xf32, 1>, %dst: memref<24x48xf32, 1>) kernel {
    %from = memref.memory_space_cast %src : memref<24x48xf32, 1> to memref<24x48xf32>
    %to = memref.memory_space_cast %dst : memref<24x48xf32, 1> to memref<24x48xf32>
    %t = xegpu.create_nd_tdesc %from : memref<24x48xf32> -> !xegpu.tensor_desc<4x16xf32>
    %v = xegpu.load_nd %t[4, 16] <{l1_hint = #xegpu.cache_hint<cached>, l2_hint = #xegpu.cache_hint<uncached>}>
      : !xegpu.tensor_desc<4x16xf32> -> vector<4xf32>
    %id = gpu.thread_id x
    %narrow = arith.index_cast %id : index to i32
    %mark = arith.sitofp %narrow : i32 to f32
    %marked = vector.insert %mark, %v[2] : f32 into vector<4xf32>
    %u = xegpu.create_nd_tdesc %to : memref<24x48xf32> -> !xegpu.tensor_desc<4x16xf32, #xegpu.block_tdesc_attr<memory_space = global>>
    xegpu.store_nd %marked, %u[8, 32] : vector<4xf32>, !xegpu.tensor_desc<4x16xf32, #xegpu.block_tdesc_attr<memory_space = global>>
    gpu.return
  }

  gpu.func @block_at_an_address(%base: ui64, %rows: index, %pitch: index) -> vector<8xf16> {
    %t = xegpu.create_nd_tdesc %base, shape: [%rows, 64], strides: [%pitch, 1] : ui64 -> !xegpu.tensor_desc<8x16xf16>
    %v = xegpu.load_nd %t[8, 16] : !xegpu.tensor_desc<8x16xf16> -> vector<8xf16>
    gpu.return %v : vector<8xf16>
  }

  gpu.func @unused_block(%src: memref<32x64xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<32x64xf16> -> !xegpu.tensor_desc<16x16xf16>
    %v = xegpu.load_nd %t[16, 32] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
    gpu.return
  }

  gpu.func @transposed_block(%src: memref<32x32xi32>) -> vector<8xi32> {
    %t = xegpu.create_nd_tdesc %src : memref<32x32xi32> -> !xegpu.tensor_desc<16x8xi32>
    %v = xegpu.load_nd %t[16, 8] <{transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<16x8xi32> -> vector<8xi32>
    gpu.return %v : vector<8xi32>
  }

  gpu.func @block_of_nibbles(%src: memref<16x256xi4>, %dst: memref<16x256xi4>) {
    %t = xegpu.create_nd_tdesc %src : memref<16x256xi4> -> !xegpu.tensor_desc<8x64xi4>
    %v = xegpu.load_nd %t[8, 64] : !xegpu.tensor_desc<8x64xi4> -> vector<32xi4>
    %u = xegpu.create_nd_tdesc %dst : memref<16x256xi4> -> !xegpu.tensor_desc<8x64xi4>
    xegpu.store_nd %v, %u[0, 128] : vector<32xi4>, !xegpu.tensor_desc<8x64xi4>
    gpu.return
  }

  gpu.func @line(%src: memref<256xf32>, %dst: memref<256xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<256xf32> -> !xegpu.tensor_desc<64xf32>
    %v = xegpu.load_nd %t[128] : !xegpu.tensor_desc<64xf32> -> vector<4xf32>
    %u = xegpu.create_nd_tdesc %dst : memref<256xf32> -> !xegpu.tensor_desc<64xf32>
    xegpu.store_nd %v, %u[64] : vector<4xf32>, !xegpu.tensor_desc<64xf32>
    gpu.return
  }

  gpu.func @plane_of_a_batch(%src: memref<3x16x32xf16>, %which: index) -> vector<8xf16> {
    %plane = memref.subview %src[%which, 0, 0] [1, 16, 32] [1, 1, 1]
      : memref<3x16x32xf16> to memref<16x32xf16, strided<[32, 1], offset: ?>>
    %t = xegpu.create_nd_tdesc %plane : memref<16x32xf16, strided<[32, 1], offset: ?>> -> !xegpu.tensor_desc<8x16xf16>
    %v = xegpu.load_nd %t[8, 16] : !xegpu.tensor_desc<8x16xf16> -> vector<8xf16>
    gpu.return %v : vector<8xf16>
  }

  gpu.func @block_prefetch(%src: memref<32x64xf16>) {
    %t = xegpu.create_nd_tdesc %src : memref<32x64xf16> -> !xegpu.tensor_desc<8x16xf16>
    xegpu.prefetch_nd %t[8, 32] <{l1_hint = #xegpu.cache_hint<cached>, l2_hint = #xegpu.cache_hint<cached>}> : !xegpu.tensor_desc<8x16xf16>
    gpu.return
  }

  gpu.func @gather(%src: i64, %at: vector<1xindex>, %on: vector<1xi1>, %dst: memref<4xbf16>) {
    %c3 = arith.constant 3 : index
    %v = xegpu.load %src[%at], %on : i64, vector<1xindex>, vector<1xi1> -> vector<1xbf16>
    vector.store %v, %dst[%c3] : memref<4xbf16>, vector<1xbf16>
    gpu.return
  }

  gpu.func @unused_gather(%src: memref<512xf32>, %at: vector<1xindex>, %on: vector<1xi1>) {
    %v = xegpu.load %src[%at], %on : memref<512xf32>, vector<1xindex>, vector<1xi1> -> vector<1xf32>
    gpu.return
  }

  gpu.func @scatter(%dst: memref<512xf32>, %at: vector<1xindex>, %on: vector<1xi1>) {
    %v = arith.constant dense<4.25> : vector<1xf32>
    xegpu.store %v, %dst[%at], %on : vector<1xf32>, memref<512xf32>, vector<1xindex>, vector<1xi1>
    gpu.return
  }

  gpu.func @scattered_prefetch(%src: memref<512xf32>, %at: vector<1xindex>) {
    xegpu.prefetch %src[%at] <{l1_hint = #xegpu.cache_hint<cached>, l2_hint = #xegpu.cache_hint<cached>}> : memref<512xf32>, vector<1xindex>
    gpu.return
  }

  gpu.func @matrix_element(%bytes: memref<2048xi8, 3>) -> f32 {
    %m = xegpu.create_mem_desc %bytes : memref<2048xi8, 3> -> !xegpu.mem_desc<16x32xf32>
    %id = gpu.lane_id
    %v = xegpu.load_matrix %m[5, %id] : !xegpu.mem_desc<16x32xf32>, index -> f32
    xegpu.store_matrix %v, %m[7, %id] : f32, !xegpu.mem_desc<16x32xf32>, index
    gpu.return %v : f32
  }

  gpu.func @blocked_matrix(%bytes: memref<2048xi8, 3>) -> vector<4xf16> {
    %m = xegpu.create_mem_desc %bytes : memref<2048xi8, 3> -> !xegpu.mem_desc<32x32xf16, #xegpu.mem_layout<block = [16, 16]>>
    %v = xegpu.load_matrix %m[16, 16] <{subgroup_block_io}> : !xegpu.mem_desc<32x32xf16, #xegpu.mem_layout<block = [16, 16]>> -> vector<4xf16>
    gpu.return %v : vector<4xf16>
  }

  gpu.func @matrix_argument(%m: !xegpu.mem_desc<16x32xf32>) -> f32 {
    %v = xegpu.load_matrix %m[5, 9] : !xegpu.mem_desc<16x32xf32> -> f32
    gpu.return %v : f32
  }

  func.func @product(%a: vector<8xbf16>, %b: vector<16xbf16>, %c: vector<8xf32>) -> vector<8xf32> {
    %z = xegpu.dpas %a, %b, %c : vector<8xbf16>, vector<16xbf16>, vector<8xf32> -> vector<8xf32>
    return %z : vector<8xf32>
  }

  gpu.func @fence(%dst: memref<4xi32, 1>) kernel {
    %c1 = arith.constant 1 : index
    %v = arith.constant 6 : i32
    memref.store %v, %dst[%c1] : memref<4xi32, 1>
    xegpu.fence memory_kind = global, fence_scope = workgroup
    gpu.return
  }
}
