// RUN: mlir-opt %s --xevm-attach-target='module=unit.* chip=bmg' -convert-vector-to-xegpu -split-input-file | FileCheck %s
// RUN: mlir-opt %s -convert-vector-to-xegpu -split-input-file | FileCheck %s --check-prefix=NO-TARGET
// One function for each pattern of the conversion from the vector dialect.
gpu.module @unit {
  gpu.func @load_of_a_line(%src: memref<6x24x64xf32>, %i: index) -> vector<16xf32> {
    %v = vector.load %src[%i, %i, %i] : memref<6x24x64xf32>, vector<16xf32>
    gpu.return %v : vector<16xf32>
  }

  gpu.func @store_of_a_block(%v: vector<4x16xf32>, %dst: memref<6x24x64xf32>, %i: index) {
    vector.store %v, %dst[%i, %i, %i] : memref<6x24x64xf32>, vector<4x16xf32>
    gpu.return
  }

  gpu.func @read_in_bounds(%src: memref<6x24x64xf32>, %i: index) -> vector<4x16xf32> {
    %pad = arith.constant 0.0 : f32
    %v = vector.transfer_read %src[%i, %i, %i], %pad {in_bounds = [true, true]} : memref<6x24x64xf32>, vector<4x16xf32>
    gpu.return %v : vector<4x16xf32>
  }

  gpu.func @read_with_padding(%src: memref<24x64xf32>, %i: index) -> vector<4x16xf32> {
    %pad = arith.constant 0.0 : f32
    %v = vector.transfer_read %src[%i, %i], %pad {in_bounds = [false, true]} : memref<24x64xf32>, vector<4x16xf32>
    gpu.return %v : vector<4x16xf32>
  }

  gpu.func @read_transposed(%src: memref<24x64xf32>, %i: index, %j: index) -> vector<8x16xf32> {
    %pad = arith.constant 0.0 : f32
    %v = vector.transfer_read %src[%i, %j], %pad {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [true, true]}
      : memref<24x64xf32>, vector<8x16xf32>
    gpu.return %v : vector<8x16xf32>
  }

  gpu.func @read_of_a_box(%src: memref<5x6x24x64xf16>, %i: index, %j: index) -> vector<2x4x16xf16> {
    %pad = arith.constant 0.0 : f16
    %v = vector.transfer_read %src[%i, %j, %j, %i], %pad {in_bounds = [true, true, true]} : memref<5x6x24x64xf16>, vector<2x4x16xf16>
    gpu.return %v : vector<2x4x16xf16>
  }

  gpu.func @read_of_a_view(%src: memref<512x512xf16>, %i: index, %j: index) -> vector<16xf16> {
    %pad = arith.constant 0.0 : f16
    %view = memref.subview %src[%i, %j] [64, 64] [1, 1] : memref<512x512xf16> to memref<64x64xf16, strided<[512, 1], offset: ?>>
    %v = vector.transfer_read %view[%j, %i], %pad {in_bounds = [true]} : memref<64x64xf16, strided<[512, 1], offset: ?>>, vector<16xf16>
    gpu.return %v : vector<16xf16>
  }

  gpu.func @write_in_bounds(%v: vector<4x16xf32>, %dst: memref<?x?xf32>, %i: index, %j: index) {
    vector.transfer_write %v, %dst[%i, %j] {in_bounds = [true, true]} : vector<4x16xf32>, memref<?x?xf32>
    gpu.return
  }

  gpu.func @write_transposed(%v: vector<4x16xf32>, %dst: memref<24x64xf32>, %i: index) {
    vector.transfer_write %v, %dst[%i, %i] {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [true, true]}
      : vector<4x16xf32>, memref<24x64xf32>
    gpu.return
  }

  gpu.func @gather(%src: memref<6x24x64xf32>, %i: index, %at: vector<16xindex>, %on: vector<16xi1>, %rest: vector<16xf32>) -> vector<16xf32> {
    %v = vector.gather %src[%i, %i, %i][%at], %on, %rest
      : memref<6x24x64xf32>, vector<16xindex>, vector<16xi1>, vector<16xf32> into vector<16xf32>
    gpu.return %v : vector<16xf32>
  }

  gpu.func @scatter(%v: vector<2x16xf32>, %dst: memref<?x?xf32>, %i: index, %j: index, %at: vector<2x16xindex>, %on: vector<2x16xi1>) {
    vector.scatter %dst[%i, %j][%at], %on, %v : memref<?x?xf32>, vector<2x16xindex>, vector<2x16xi1>, vector<2x16xf32>
    gpu.return
  }

  func.func @contraction(%a: vector<8x32xf16>, %b: vector<32x16xf16>, %c: vector<8x16xf32>) -> vector<8x16xf32> {
    %z = vector.contract {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>
    } %a, %b, %c : vector<8x32xf16>, vector<32x16xf16> into vector<8x16xf32>
    return %z : vector<8x16xf32>
  }
}
