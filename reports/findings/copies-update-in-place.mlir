// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[0] = 0.583459973
// ACTUAL: %dst[0] = 0.873982549
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: update in place, wrap-around
// WITNESS: %dst[0] should be 0.583459973, but subgroup 2 writes 0.873982549
// The first op that diverges is xegpu.load_nd.
// The value should have come from %dst[0]; it came from %dst[0].
// Subgroups race for it, and here, between barriers, each subgroup runs to the end before the next starts.
// 2 cells of %dst differ in this run.
// Before the run, the arguments hold small scrambled values (seed 1).
// ASSUMES: subgroups run in any order between barriers
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [3], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%dst: memref<2xf32>) {
    %0 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l0>
    %1 = xegpu.load_nd %0[0] <{layout = #l0}> : !xegpu.tensor_desc<2xf32, #l0> -> vector<2xf32>
    %2 = math.rsqrt %1 : vector<2xf32>
    xegpu.store_nd %2, %0[0] <{layout = #l0}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l0>
    gpu.return
  }
}
