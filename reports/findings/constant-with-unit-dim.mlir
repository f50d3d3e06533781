// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: %dst[2] = 2
// ACTUAL: %dst[2] = 0
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: unit dim
// WITNESS: %dst[2] should be 2, but subgroup 1 writes 0
// The first op that diverges is arith.constant.
// The value should have come from %src[2]; it came from %src[0].
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [1, 2], sg_data = [1, 2]>
#l1 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %cst = arith.constant dense<[[0, 1, 2, 3]]> : vector<1x4xindex>
    %cst_0 = arith.constant dense<true> : vector<1x4xi1>
    %0 = xegpu.load %src[%cst], %cst_0 <{layout = #l0}> : memref<4xf32>, vector<1x4xindex>, vector<1x4xi1> -> vector<1x4xf32>
    %1 = vector.shape_cast %0 : vector<1x4xf32> to vector<4xf32>
    %2 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l1>
    xegpu.store_nd %1, %2[0] <{layout = #l1}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l1>
    gpu.return
  }
}
