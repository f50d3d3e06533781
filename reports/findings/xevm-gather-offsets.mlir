// RUN: mlir-opt-24 %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
// EXPECTED: %dst[0, 1] = 16
// ACTUAL: %dst[0, 1] = 1
// CLASS: wrong code from valid input, by convert-xegpu-to-xevm of LLVM 24.0.0
// FEATURES: rounds, several offsets
// WITNESS: %dst[0, 1] should be 16, but lane 0 writes 1
// The first op that diverges is xegpu.load.
// The value should have come from %mem[16]; it came from %mem[1].
// 16 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
// ASSUMES: an llvm.load or llvm.store that names no alignment needs none
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<32xi32>, %dst: memref<16x2xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = gpu.lane_id
    %c16 = arith.constant 16 : index
    %1 = arith.addi %0, %c16 : index
    %cst = arith.constant dense<true> : vector<2xi1>
    %2 = vector.from_elements %0, %1 : vector<2xindex>
    %c0 = arith.constant 0 : index
    %3 = xegpu.load %mem[%2], %cst : memref<32xi32>, vector<2xindex>, vector<2xi1> -> vector<2xi32>
    vector.store %3, %dst[%0, %c0] : memref<16x2xi32>, vector<2xi32>
    gpu.return
  }
}
