// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0, 2] = 4
// ACTUAL: %dst[0, 2] = 0
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: slice
// WITNESS: %dst[0, 2] should be 4, but subgroup 1 writes 0
// The first op that diverges is vector.transpose.
// The value should have come from %src[2, 0]; it came from %src[0, 0].
// 4 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [1, 1, 2], sg_data = [2, 2, 2]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4x2xf32>, %dst: memref<2x4xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32>
    %1 = xegpu.load_nd %0[0, 0] : !xegpu.tensor_desc<4x2xf32> -> vector<4x2xf32>
    %2 = vector.transpose %1, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
    %3 = xegpu.create_nd_tdesc %dst : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l1>
    xegpu.store_nd %2, %3[0, 0] <{layout = #l1}> : vector<2x4xf32>, !xegpu.tensor_desc<2x4xf32, #l1>
    gpu.return
  }
}
