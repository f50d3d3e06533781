// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 16
// ACTUAL: %dst[0, 1] = 1
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: transposed load
// WITNESS: %dst[0, 1] should be 16, but lane 0 writes 1
// The first op that diverges is xegpu.load_nd.
// The value should have come from %src[1, 0]; it came from %src[0, 1].
// 240 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x16xf32>, %dst: !xegpu.mem_desc<16x16xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0, transpose = array<i64: 1, 0>}> : !xegpu.tensor_desc<16x16xf32, #l0> -> vector<16x16xf32>
    %c0 = arith.constant 0 : index
    xegpu.store_matrix %1, %dst[%c0, %c0] <{layout = #l0}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>, index, index
    gpu.return
  }
}
