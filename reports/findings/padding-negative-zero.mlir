// RUN: mlir-opt-24 %s --convert-vector-to-xegpu
// IDS: subgroups=1 lanes=1
// EXPECTED: %dst[0, 1] = -0.0
// ACTUAL: %dst[0, 1] = 0
// CLASS: wrong code from valid input, by convert-vector-to-xegpu of LLVM 24.0.0
// FEATURES: 2-D access, hardware's tile, padding, padding other than 0
// WITNESS: %dst[0, 1] should be -0.0, but the output writes 0
// The first op that diverges is vector.transfer_read.
// 120 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: where the pass makes block accesses, each vector.load or vector.store of the input stays within the shape of its memref
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<32x32xf32>, %dst: memref<8x16xf32>) {
    %c0 = arith.constant 0 : index
    %c31 = arith.constant 31 : index
    %cst = arith.constant -0.000000e+00 : f32
    %0 = vector.transfer_read %mem[%c0, %c31], %cst : memref<32x32xf32>, vector<8x16xf32>
    vector.store %0, %dst[%c0, %c0] : memref<8x16xf32>, vector<8x16xf32>
    gpu.return
  }
}
