// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 1
// ACTUAL: %dst[0, 1] = 16
// CLASS: invalid input accepted, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// INVALID: the input has a vector.shape_cast whose layouts give an element to different owners
// FEATURES: lane_data above 1, rank 3, unit dim
// WITNESS: %dst[0, 1] should be 1, but lane 0 writes 16
// The first op that diverges is vector.shape_cast.
// The value should have come from %src[0, 0, 1]; it came from %src[0, 1, 0].
// 240 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<lane_layout = [1, 1, 16], lane_data = [1, 16, 1]>
#l1 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<1x16x16xf32>, %dst: !xegpu.mem_desc<16x16xf32>) {
    %c0 = arith.constant 0 : index
    %0 = xegpu.load_matrix %src[%c0, %c0, %c0] <{layout = #l0}> : !xegpu.mem_desc<1x16x16xf32>, index, index, index -> vector<1x16x16xf32>
    %1 = vector.shape_cast %0 : vector<1x16x16xf32> to vector<16x16xf32>
    xegpu.store_matrix %1, %dst[%c0, %c0] <{layout = #l1}> : vector<16x16xf32>, !xegpu.mem_desc<16x16xf32>, index, index
    gpu.return
  }
}
