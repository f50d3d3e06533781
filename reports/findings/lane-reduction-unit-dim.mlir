// RUN: mlir-opt-24 %s --xegpu-sg-to-lane-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 1002
// ACTUAL: %dst[0, 1] = 0
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: rank 3, unit dim
// WITNESS: %dst[0, 1] should be 1002, but lane 0 writes 0
// The first op that diverges is vector.multi_reduction.
// The value should have come from %acc[0, 1], %src[0, 0, 1]; it came from no cell of memory.
// 16 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
#l0 = #xegpu.layout<lane_layout = [1, 16, 1], lane_data = [1, 1, 1]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: !xegpu.mem_desc<1x16x2xf32>, %acc: !xegpu.mem_desc<16x2xf32>, %dst: !xegpu.mem_desc<16x2xf32>) {
    %c0 = arith.constant 0 : index
    %0 = xegpu.load_matrix %src[%c0, %c0, %c0] <{layout = #l0}> : !xegpu.mem_desc<1x16x2xf32>, index, index, index -> vector<1x16x2xf32>
    %1 = xegpu.load_matrix %acc[%c0, %c0] <{layout = #l1}> : !xegpu.mem_desc<16x2xf32>, index, index -> vector<16x2xf32>
    %2 = vector.multi_reduction <add>, %0, %1 [0] : vector<1x16x2xf32> to vector<16x2xf32>
    xegpu.store_matrix %2, %dst[%c0, %c0] <{layout = #l1}> : vector<16x2xf32>, !xegpu.mem_desc<16x2xf32>, index, index
    gpu.return
  }
}
