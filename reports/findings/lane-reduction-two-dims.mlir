// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 1056
// ACTUAL: %dst[0] = 1028
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: lanes in two dims, reduction across ids, slice
// WITNESS: %dst[0] should be 1056, but lane 0 writes 1028
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[4, 0], %src[5, 0], %src[6, 0], %src[7, 0] and 5 more cells; it came from %src[0, 1], %src[1, 1], %src[2, 1], %src[3, 1] and 5 more cells.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a lane past the width of an xor shuffle reads its partner too, as it does after lowering, although the gpu dialect leaves its result unspecified
#l0 = #xegpu.layout<lane_layout = [8, 2], lane_data = [1, 1]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<8x2xf32>, %acc: !xegpu.mem_desc<2xf32>, %dst: !xegpu.mem_desc<2xf32>) {
    %c0 = arith.constant 0 : index
    %0 = xegpu.load_matrix %src[%c0, %c0] <{layout = #l0}> : !xegpu.mem_desc<8x2xf32>, index, index -> vector<8x2xf32>
    %1 = xegpu.load_matrix %acc[%c0] <{layout = #l1}> : !xegpu.mem_desc<2xf32>, index -> vector<2xf32>
    %2 = vector.multi_reduction <add>, %0, %1 [0] : vector<8x2xf32> to vector<2xf32>
    xegpu.store_matrix %2, %dst[%c0] <{layout = #l1}> : vector<2xf32>, !xegpu.mem_desc<2xf32>, index
    gpu.return
  }
}
