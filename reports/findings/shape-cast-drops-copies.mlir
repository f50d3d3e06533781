// RUN: mlir-opt-24 %s --xegpu-propagate-layout=layout-kind=subgroup --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0, 2] = 0
// ACTUAL: %dst[0, 2] = 2
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: rank 3, stretched dim, unit dim, wrap-around
// WITNESS: %dst[0, 2] should be 0, but subgroup 1 writes 2
// The first op that diverges is vector.shape_cast.
// The value should have come from %src[0, 0, 0]; it came from %src[0, 2, 0].
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<1x4x1xf32>, %dst: memref<4x4xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %0 = xegpu.create_nd_tdesc %src : memref<1x4x1xf32> -> !xegpu.tensor_desc<1x4x1xf32>
    %1 = xegpu.load_nd %0[0, 0, 0] : !xegpu.tensor_desc<1x4x1xf32> -> vector<1x4x1xf32>
    %2 = vector.shape_cast %1 : vector<1x4x1xf32> to vector<4x1xf32>
    %3 = vector.broadcast %2 : vector<4x1xf32> to vector<4x4xf32>
    %4 = xegpu.create_nd_tdesc %dst : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32, #l0>
    xegpu.store_nd %3, %4[0, 0] <{layout = #l0}> : vector<4x4xf32>, !xegpu.tensor_desc<4x4xf32, #l0>
    gpu.return
  }
}
