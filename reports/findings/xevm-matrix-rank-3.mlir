// RUN: mlir-opt-24 %s --convert-xegpu-to-xevm
// IDS: subgroups=1 lanes=16 level=lane
// EXPECTED: %dst[0, 0] = 768
// ACTUAL: %dst[0, 0] = 1152
// CLASS: wrong code from valid input, by convert-xegpu-to-xevm of LLVM 24.0.0
// FEATURES: offsets, rank 3
// WITNESS: %dst[0, 0] should be 768, but lane 0 writes 1152
// The first op that diverges is xegpu.load_matrix.
// The value should have come from %mem[768]; it came from %mem[1152].
// 16 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a vector access steps through memory by the strides of its memref, even past the end of a row
// ASSUMES: an llvm.load or llvm.store that names no alignment needs none
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%mem: memref<2048xi8, 3>, %dst: memref<16x1xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = gpu.lane_id
    %1 = xegpu.create_mem_desc %mem : memref<2048xi8, 3> -> !xegpu.mem_desc<4x4x32xi32>
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %2 = xegpu.load_matrix %1[%c1, %c2, %0] : !xegpu.mem_desc<4x4x32xi32>, index, index, index -> vector<1x1x1xi32>
    %3 = vector.shape_cast %2 : vector<1x1x1xi32> to vector<1xi32>
    vector.store %3, %dst[%0, %c0] : memref<16x1xi32>, vector<1xi32>
    gpu.return
  }
}
