// RUN: mlir-opt-24 %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
// EXPECTED: %dst[1, 0] = 6
// ACTUAL: %dst[1, 0] = 5
// CLASS: wrong code from valid input, by convert-xegpu-to-xevm of LLVM 24.0.0
// FEATURES: strided view
// WITNESS: %dst[1, 0] should be 6, but lane 1 writes 5
// The first op that diverges is xegpu.load.
// The value should have come from %mem[1]; it came from %mem+5.
// 15 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: the offsets of a scattered op index its memref, so they are multiplied by its stride
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
// ASSUMES: an llvm.load or llvm.store that names no alignment needs none
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<16xi32, strided<[2], offset: 4>>, %dst: memref<16x1xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = gpu.lane_id
    %cst = arith.constant dense<true> : vector<1xi1>
    %1 = vector.from_elements %0 : vector<1xindex>
    %c0 = arith.constant 0 : index
    %2 = xegpu.load %mem[%1], %cst : memref<16xi32, strided<[2], offset: 4>>, vector<1xindex>, vector<1xi1> -> vector<1xi32>
    vector.store %2, %dst[%0, %c0] : memref<16x1xi32>, vector<1xi32>
    gpu.return
  }
}
