// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: %dst[0, 1] = 1
// ACTUAL: %dst[0, 1] = 16
// CLASS: wrong code from sound input, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: chunks
// WITNESS: xegpu-subgroup-distribute: %dst[0, 1] should be 1, but lane 1 writes 16
// The first op that diverges is xegpu.load.
// The value should have come from %src[1]; it came from %src[16].
// 240 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: in a lane-level block op, lane l holds column l, then l + 16 and so on
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<256xf32>, %dst: memref<16x16xf32>) {
    %v0 = vector.step : vector<16xindex>
    %v1 = arith.constant dense<16> : vector<16xindex>
    %v2 = arith.muli %v0, %v1 : vector<16xindex>
    %v3 = arith.constant 16 : index
    %v4 = vector.create_mask %v3 : vector<16xi1>
    %v5 = xegpu.load %src[%v2], %v4 <{chunk_size = 16 : i64}> : memref<256xf32>, vector<16xindex>, vector<16xi1> -> vector<16x16xf32>
    %v6 = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.store_nd %v5, %v6[0, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
