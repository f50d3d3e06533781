// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0] = 1028
// ACTUAL: %dst[0] = 1006
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: reduction across ids, reduction over shared rounds, rounds, slice
// WITNESS: %dst[0] should be 1028, but subgroup 1 writes 1006
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 4], %src[0, 5], %src[0, 6], %src[0, 7] and 5 more cells; it came from %src[0, 0], %src[0, 1], %src[0, 2], %src[0, 3] and 1 more cells.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [1]>
gpu.module @m {
  gpu.func @k(%src: memref<2x8xf32>, %acc: memref<2xf32>, %dst: memref<2xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<2x8xf32> -> !xegpu.tensor_desc<2x8xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x8xf32, #l0> -> vector<2x8xf32>
    %2 = xegpu.create_nd_tdesc %acc : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    %3 = xegpu.load_nd %2[0] <{layout = #l1}> : !xegpu.tensor_desc<2xf32, #l1> -> vector<2xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [1] : vector<2x8xf32> to vector<2xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    xegpu.store_nd %4, %5[0] <{layout = #l1}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l1>
    gpu.return
  }
}
