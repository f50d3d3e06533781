// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 2
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: change of layout, change of slice, slice
// WITNESS: %dst[0] should be 0, but subgroup 2 writes 2
// The first op that diverges is xegpu.convert_layout.
// The value should have come from %src[0]; it came from %src[2].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [1]>
#l2 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    %1 = xegpu.load_nd %0[0] <{layout = #l1}> : !xegpu.tensor_desc<4xf32, #l1> -> vector<4xf32>
    %2 = xegpu.convert_layout %1 <{input_layout = #l1, target_layout = #l2}> : vector<4xf32>
    %3 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l2>
    xegpu.store_nd %2, %3[0] <{layout = #l2}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l2>
    gpu.return
  }
}
