// RUN: mlir-opt-24 %s '--gpu-lower-to-xevm-pipeline=xegpu-op-level=subgroup binary-format=llvm'
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0] = 0
// ACTUAL: %dst[0] = 8
// CLASS: wrong code from valid input, by xegpu-sg-to-lane-distribute of LLVM 24.0.0
// FEATURES: fewer than 16 lanes, lane_data above 1, layouts on consumers, partial mask
// WITNESS: %dst[0] should be 0, but lane 8 writes 8
// The first op that diverges is xegpu.convert_layout.
// The value should have come from %src[0]; it came from %src[8], %src[0].
// 9 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: where positions of one scattered store overlap, any of their values may remain
#l0 = #xegpu.layout<lane_layout = [8], lane_data = [2]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16xf32>, %dst: memref<16xf32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %0 = vector.step : vector<16xindex>
    %cst = arith.constant dense<true> : vector<16xi1>
    %1 = xegpu.load %src[%0], %cst : memref<16xf32>, vector<16xindex>, vector<16xi1> -> vector<16xf32>
    %2 = vector.step : vector<16xindex>
    %3 = vector.constant_mask [9] : vector<16xi1>
    xegpu.store %1, %dst[%2], %3 <{layout = #l0}> : vector<16xf32>, memref<16xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }
}
