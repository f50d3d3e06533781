// RUN: mlir-opt %s --convert-vector-to-xegpu
// ASSUMING: do not overlap
// Every size is unknown, so each stride is a product of unknowns.
gpu.module @m {
  gpu.func @load_of_a_block(%src: memref<?x?x?xf32>, %i: index, %j: index, %k: index) -> vector<4x16xf32> {
    %v = vector.load %src[%i, %j, %k] : memref<?x?x?xf32>, vector<4x16xf32>
    gpu.return %v : vector<4x16xf32>
  }
  gpu.func @read_of_a_box(%src: memref<?x?x?x?xf16>, %i: index, %j: index) -> vector<2x4x16xf16> {
    %pad = arith.constant 0.0 : f16
    %v = vector.transfer_read %src[%i, %j, %j, %i], %pad {in_bounds = [true, true, true]} : memref<?x?x?x?xf16>, vector<2x4x16xf16>
    gpu.return %v : vector<2x4x16xf16>
  }
}
