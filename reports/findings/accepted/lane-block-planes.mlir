// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[1] = 1
// ACTUAL: %dst[1] = 16
// CLASS: invalid input accepted, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// INVALID: the input has a block with several planes
// FEATURES: lane_data above 1, rank 3, unit dim
// WITNESS: %dst[1] should be 1, but lane 0 writes 16
// The first op that diverges is vector.shape_cast.
// The value should have come from %src[1, 0, 0]; it came from %src[16, 0, 0].
// 30 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [16, 1, 1], lane_data = [2, 1, 1]>
#l1 = #xegpu.layout<lane_layout = [16], lane_data = [2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<32x1x1xf32>, %dst: !xegpu.mem_desc<32xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<32x1x1xf32> -> !xegpu.tensor_desc<32x1x1xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0, 0] <{layout = #l0}> : !xegpu.tensor_desc<32x1x1xf32, #l0> -> vector<32x1x1xf32>
    %2 = vector.shape_cast %1 : vector<32x1x1xf32> to vector<32x1xf32>
    %3 = vector.shape_cast %2 : vector<32x1xf32> to vector<32xf32>
    %c0 = arith.constant 0 : index
    xegpu.store_matrix %3, %dst[%c0] <{layout = #l1}> : vector<32xf32>, !xegpu.mem_desc<32xf32>, index
    gpu.return
  }
}
