// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0] = 1024
// ACTUAL: %dst[0] = 1044
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: order, reduction across ids, slice
// WITNESS: %dst[0] should be 1024, but subgroup 1 writes 1044
// The first op that diverges is vector.multi_reduction.
// The value should have come from %src[0, 0], %src[1, 0], %acc[0], %src[2, 0] and 1 more cells; it came from %src[2, 2], %src[3, 2], %src[2, 0], %src[3, 0] and 1 more cells.
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4x4xf32>, %acc: memref<4xf32>, %dst: memref<4xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %0 = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32>
    %1 = xegpu.load_nd %0[0, 0] : !xegpu.tensor_desc<4x4xf32> -> vector<4x4xf32>
    %2 = xegpu.create_nd_tdesc %acc : memref<4xf32> -> !xegpu.tensor_desc<4xf32>
    %3 = xegpu.load_nd %2[0] : !xegpu.tensor_desc<4xf32> -> vector<4xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [0] : vector<4x4xf32> to vector<4xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    xegpu.store_nd %4, %5[0] <{layout = #l1}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l1>
    gpu.return
  }
}
