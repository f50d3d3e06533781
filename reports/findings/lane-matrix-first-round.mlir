// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 17] = 17
// ACTUAL: %dst[0, 17] is never written
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: rounds
// WITNESS: %dst[0, 17] should be 17, but is never written
// The first op that diverges is xegpu.load_matrix.
// The layout gives this cell to lane 1.
// The value should have come from %src[0, 17].
// 30 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<2x32xf32>, %dst: !xegpu.mem_desc<2x32xf32>) {
    %c0 = arith.constant 0 : index
    %0 = xegpu.load_matrix %src[%c0, %c0] <{layout = #l0}> : !xegpu.mem_desc<2x32xf32>, index, index -> vector<2x32xf32>
    xegpu.store_matrix %0, %dst[%c0, %c0] <{layout = #l0}> : vector<2x32xf32>, !xegpu.mem_desc<2x32xf32>, index, index
    gpu.return
  }
}
