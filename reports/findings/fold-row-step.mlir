// RUN: mlir-opt-22 %s --fold-memref-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1, 0] = 8
// ACTUAL: %dst[1, 0] = 4
// CLASS: wrong code from sound input, by fold-memref-alias-ops of LLVM 22.1.8
// CORNERS: 2-D access, strided view
// WITNESS: %dst[1, 0] should be 8, but the output writes 4
// The first op that diverges is vector.load.
// The value should have come from %mem[0, 2, 0]; it came from %mem[0, 1, 0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
gpu.module @m {
  gpu.func @k(%mem: memref<4x4x4xi32>, %dst: memref<2x2xi32>) {
    %v0 = memref.subview %mem[0, 0, 0] [4, 2, 4] [1, 2, 1] : memref<4x4x4xi32> to memref<4x2x4xi32, strided<[16, 8, 1]>>
    %v1 = arith.constant 0 : index
    %v2 = vector.load %v0[%v1, %v1, %v1] : memref<4x2x4xi32, strided<[16, 8, 1]>>, vector<2x2xi32>
    vector.store %v2, %dst[%v1, %v1] : memref<2x2xi32>, vector<2x2xi32>
    gpu.return
  }
}
