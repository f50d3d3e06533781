// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: 'vector.load' op destination memref has lower rank than the result vector
// CLASS: sound input refused, by fold-memref-alias-ops of LLVM 22.1.8
// CORNERS: 2-D access, expand_shape
gpu.module @m {
  gpu.func @k(%mem: memref<4xi32>, %dst: memref<2x2xi32>) {
    %v0 = memref.expand_shape %mem [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
    %v1 = arith.constant 0 : index
    %v2 = vector.load %v0[%v1, %v1] : memref<2x2xi32>, vector<2x2xi32>
    vector.store %v2, %dst[%v1, %v1] : memref<2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
