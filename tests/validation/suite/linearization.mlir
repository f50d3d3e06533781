// RUN: mlir-opt %s -split-input-file -xegpu-vector-linearize -canonicalize | FileCheck %s
// Functions outside any gpu.module, which take and return vectors of several dimensions.
func.func @constant_and_sum(%x: vector<3x2xf32>) -> vector<3x2xf32> {
  %k = arith.constant dense<[[1.0, 2.0], [3.0, 5.0], [8.0, 13.0]]> : vector<3x2xf32>
  %z = arith.addf %x, %k : vector<3x2xf32>
  return %z : vector<3x2xf32>
}

// -----
func.func @slice(%x: vector<3x6x4xi32>) -> vector<2x3x4xi32> {
  %z = vector.extract_strided_slice %x {offsets = [1, 2], sizes = [2, 3], strides = [1, 1]} : vector<3x6x4xi32> to vector<2x3x4xi32>
  return %z : vector<2x3x4xi32>
}

// -----
func.func @shuffle(%x: vector<3x2xf32>, %y: vector<3x2xf32>) -> vector<4x2xf32> {
  %z = vector.shuffle %x, %y [5, 0, 3, 1] : vector<3x2xf32>, vector<3x2xf32>
  return %z : vector<4x2xf32>
}

// -----
func.func @insert_and_extract(%x: vector<3x2x4xf16>) -> vector<3x2x4xf16> {
  %row = vector.extract %x[2, 1] : vector<4xf16> from vector<3x2x4xf16>
  %z = vector.insert %row, %x[0, 1] : vector<4xf16> into vector<3x2x4xf16>
  return %z : vector<3x2x4xf16>
}

// -----
func.func @transpose_and_broadcast(%x: vector<3x5xf32>) -> vector<2x5x3xf32> {
  %t = vector.transpose %x, [1, 0] : vector<3x5xf32> to vector<5x3xf32>
  %z = vector.broadcast %t : vector<5x3xf32> to vector<2x5x3xf32>
  return %z : vector<2x5x3xf32>
}

// -----
func.func @mask(%n: index) -> vector<1x8xi1> {
  %c1 = arith.constant 1 : index
  %z = vector.create_mask %c1, %n : vector<1x8xi1>
  return %z : vector<1x8xi1>
}

// -----
func.func @load_and_store(%m: memref<6x4xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %v = vector.load %m[%c0, %c0] : memref<6x4xf32>, vector<3x4xf32>
  vector.store %v, %m[%c3, %c0] : memref<6x4xf32>, vector<3x4xf32>
  return
}

// -----
func.func @gather(%m: memref<?xf32>, %at: vector<3x2xindex>, %on: vector<3x2xi1>, %rest: vector<3x2xf32>) -> vector<3x2xf32> {
  %c0 = arith.constant 0 : index
  %z = vector.gather %m[%c0][%at], %on, %rest : memref<?xf32>, vector<3x2xindex>, vector<3x2xi1>, vector<3x2xf32> into vector<3x2xf32>
  return %z : vector<3x2xf32>
}

// -----
func.func @loop(%x: vector<2x3xf32>, %n: index) -> vector<2x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %x) -> vector<2x3xf32> {
    %next = arith.mulf %so_far, %x : vector<2x3xf32>
    scf.yield %next : vector<2x3xf32>
  }
  return %z : vector<2x3xf32>
}
