// RUN: mlir-opt-24 %s --xegpu-vector-linearize
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 2] = 0
// ACTUAL: %dst[0, 2] = 1002
// CLASS: wrong code from valid input, by xegpu-vector-linearize of LLVM 24.0.0
// FEATURES: rounds, slice offset
// WITNESS: %dst[0, 2] should be 0, but the output writes 1002
// The first op that diverges is vector.load.
// The value should have come from %src[0, 0]; it came from %acc[0, 2].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x2xf32>, %acc: memref<2x4xf32>, %dst: memref<2x4xf32>) {
    %c0 = arith.constant 0 : index
    %0 = vector.load %src[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
    %1 = vector.load %acc[%c0, %c0] : memref<2x4xf32>, vector<2x4xf32>
    %2 = vector.insert_strided_slice %0, %1 offsets = [0, 2], strides = [1, 1] : vector<2x2xf32> into vector<2x4xf32>
    vector.store %2, %dst[%c0, %c0] : memref<2x4xf32>, vector<2x4xf32>
    gpu.return
  }
}
