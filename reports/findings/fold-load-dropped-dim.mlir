// RUN: mlir-opt-24 %s --fold-memref-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1, 0] = 16
// ACTUAL: %dst[1, 0] = 4
// CLASS: wrong code from valid input, by fold-memref-alias-ops of LLVM 24.0.0
// FEATURES: 2-D access, dropped dim
// WITNESS: %dst[1, 0] should be 16, but the output writes 4
// The first op that diverges is vector.load.
// The value should have come from %mem[1, 0, 0]; it came from %mem[0, 1, 0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
gpu.module @m {
  gpu.func @k(%mem: memref<4x4x4xi32>, %dst: memref<2x2xi32>) {
    %subview = memref.subview %mem[0, 0, 0] [4, 1, 4] [1, 1, 1] : memref<4x4x4xi32> to memref<4x4xi32, strided<[16, 1]>>
    %c0 = arith.constant 0 : index
    %0 = vector.load %subview[%c0, %c0] : memref<4x4xi32, strided<[16, 1]>>, vector<2x2xi32>
    vector.store %0, %dst[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
