// RUN: mlir-opt-24 %s --convert-vector-to-xegpu
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 0, 1] = 4
// ACTUAL: %dst[0, 0, 1] = 16
// CLASS: wrong code from valid input, by convert-vector-to-xegpu of LLVM 24.0.0
// FEATURES: 3-D access, permutation map
// WITNESS: %dst[0, 0, 1] should be 4, but the output writes 16
// The first op that diverges is vector.transfer_read.
// The value should have come from %mem[0, 1, 0]; it came from %mem[1, 0, 0].
// 6 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
#map = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<4x4x4xi32>, %dst: memref<2x2x2xi32>) {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = vector.transfer_read %mem[%c0, %c0, %c0], %c0_i32 {in_bounds = [true, true, true], permutation_map = #map} : memref<4x4x4xi32>, vector<2x2x2xi32>
    vector.store %0, %dst[%c0, %c0, %c0] : memref<2x2x2xi32>, vector<2x2x2xi32>
    gpu.return
  }
}
