// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 0] = 1240
// ACTUAL: %dst[0, 0] = 1000
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: reduction across ids, slice, split dim, unit dim
// WITNESS: %dst[0, 0] should be 1240, but lane 0 writes 1000
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[1, 0], %src[2, 0], %src[3, 0], %src[4, 0] and 13 more cells; it came from %acc[0], %src[0, 0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: lane-level block ops and matrix products spread their tiles as Intel's hardware does: each lane holds neighbouring columns of every row, or neighbouring rows if the load transposes
#l0 = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
#l1 = #xegpu.layout<lane_layout = [16, 1, 1], lane_data = [1, 1, 1]>
#l2 = #xegpu.slice<#l0, dims = [0]>
#l3 = #xegpu.slice<#l1, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x2xf32>, %acc: !xegpu.mem_desc<2xf32>, %dst: !xegpu.mem_desc<2x1xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<16x2xf32> -> !xegpu.tensor_desc<16x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<16x2xf32, #l0> -> vector<16x2xf32>
    %c0 = arith.constant 0 : index
    %2 = xegpu.load_matrix %acc[%c0] <{layout = #l2}> : !xegpu.mem_desc<2xf32>, index -> vector<2xf32>
    %3 = vector.multi_reduction <add>, %1, %2 [0] : vector<16x2xf32> to vector<2xf32>
    %4 = vector.shape_cast %3 : vector<2xf32> to vector<2x1xf32>
    xegpu.store_matrix %4, %dst[%c0, %c0] <{layout = #l3}> : vector<2x1xf32>, !xegpu.mem_desc<2x1xf32>, index, index
    gpu.return
  }
}
