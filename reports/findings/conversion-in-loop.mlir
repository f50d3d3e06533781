// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[0, 2] = 2010
// ACTUAL: %dst[0, 2] = 2014
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: change of layout, loop, padding, rounds, run-time offsets
// WITNESS: %dst[0, 2] should be 2010, but subgroup 1 writes 2014
// The first op that diverges is xegpu.convert_layout.
// The value should have come from %src[0, 2], %acc[0, 2], %src[1, 2]; it came from %acc[0, 2], %src[1, 2].
// Subgroups race for it, and here, between barriers, each subgroup runs to the end before the next starts.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: subgroups run in any order between barriers
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 1]>
#l1 = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%acc: memref<2x4xf32>, %src: memref<2x4xf32>, %dst: memref<2x4xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %0 = xegpu.create_nd_tdesc %acc : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32>
    %1 = xegpu.load_nd %0[0, 0] : !xegpu.tensor_desc<2x4xf32> -> vector<2x4xf32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2 = scf.for %arg3 = %c0 to %c2 step %c1 iter_args(%arg4 = %1) -> (vector<2x4xf32>) {
      %4 = xegpu.create_nd_tdesc %src : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32>
      %5 = xegpu.load_nd %4[%arg3, 0] : !xegpu.tensor_desc<2x4xf32> -> vector<2x4xf32>
      %6 = xegpu.convert_layout %5 <{input_layout = #l0, target_layout = #l1}> : vector<2x4xf32>
      %7 = arith.addf %arg4, %6 : vector<2x4xf32>
      scf.yield %7 : vector<2x4xf32>
    }
    %3 = xegpu.create_nd_tdesc %dst : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l1>
    xegpu.store_nd %2, %3[0, 0] <{layout = #l1}> : vector<2x4xf32>, !xegpu.tensor_desc<2x4xf32, #l1>
    gpu.return
  }
}
