// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[1] = 3
// ACTUAL: %dst[1] = 1
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: change of layout, non-splat constant, rounds
// WITNESS: %dst[1] should be 3, but subgroup 0 writes 1
// The first op that diverges is xegpu.convert_layout.
// 3 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [1]>
#l1 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%dst: memref<4xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %cst = arith.constant dense<[1, 3, 5, 7]> : vector<4xindex>
    %0 = arith.index_cast %cst : vector<4xindex> to vector<4xi32>
    %1 = xegpu.convert_layout %0 <{input_layout = #l0, target_layout = #l1}> : vector<4xi32>
    %2 = xegpu.create_nd_tdesc %dst : memref<4xi32> -> !xegpu.tensor_desc<4xi32, #l1>
    xegpu.store_nd %1, %2[0] <{layout = #l1}> : vector<4xi32>, !xegpu.tensor_desc<4xi32, #l1>
    gpu.return
  }
}
