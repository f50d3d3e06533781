// RUN: mlir-opt-24 %s --fold-memref-alias-ops
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[1] = 8
// ACTUAL: %dst[1] = 4
// CLASS: wrong code from valid input, by fold-memref-alias-ops of LLVM 24.0.0
// FEATURES: permutation map, strided view
// WITNESS: %dst[1] should be 8, but the output writes 4
// The first op that diverges is vector.transfer_read.
// The value should have come from %mem[2, 0]; it came from %mem[1, 0].
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
#map = affine_map<(d0, d1) -> (d0)>
gpu.module @m {
  gpu.func @k(%mem: memref<4x4xi32>, %dst: memref<2xi32>) {
    %subview = memref.subview %mem[0, 0] [2, 4] [2, 1] : memref<4x4xi32> to memref<2x4xi32, strided<[8, 1]>>
    %c0 = arith.constant 0 : index
    %c-1_i32 = arith.constant -1 : i32
    %0 = vector.transfer_read %subview[%c0, %c0], %c-1_i32 {in_bounds = [true], permutation_map = #map} : memref<2x4xi32, strided<[8, 1]>>, vector<2xi32>
    vector.store %0, %dst[%c0] : memref<2xi32>, vector<2xi32>
    gpu.return
  }
}
