// RUN: mlir-opt-24 %s --convert-vector-to-xegpu
// IDS: subgroups=1 lanes=1
// EXPECTED: %mem[0, 0, 1] = 1002
// ACTUAL: %mem[0, 0, 1] = 1001
// CLASS: wrong code from valid input, by convert-vector-to-xegpu of LLVM 24.0.0
// FEATURES: 2-D access, collapse_shape, permutation map, shared memory
// WITNESS: %mem[0, 0, 1] should be 1002, but the output writes 1001
// The first op that diverges is vector.transfer_write.
// The value should have come from %src[1, 0]; it came from %src[0, 1].
// 2 cells of %mem differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#map = affine_map<(d0, d1) -> (d1, d0)>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<4x4x4xi32, 3>, %src: memref<2x2xi32>) {
    %collapse_shape = memref.collapse_shape %mem [[0], [1, 2]] : memref<4x4x4xi32, 3> into memref<4x16xi32, 3>
    %c0 = arith.constant 0 : index
    %0 = vector.load %src[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
    vector.transfer_write %0, %collapse_shape[%c0, %c0] {in_bounds = [true, true], permutation_map = #map} : vector<2x2xi32>, memref<4x16xi32, 3>
    gpu.return
  }
}
