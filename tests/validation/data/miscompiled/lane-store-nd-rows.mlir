// RUN: mlir-opt-22 %s --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// With lane_layout [16, 1] the load gains a transpose and the store does not, so a copy
// transposes. Assumes lane l holds column l of an untransposed 16-wide block.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 1] expected 1, lane1 writes 16. 240 cells differ in all.
#a = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16x16xf32>, %dst: memref<16x16xf32>) {
    %tv = xegpu.create_nd_tdesc %src : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    %v = xegpu.load_nd %tv[0, 0] <{layout = #a}> : !xegpu.tensor_desc<16x16xf32, #a> -> vector<16x16xf32>
    %tdst = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    xegpu.store_nd %v, %tdst[0, 0] <{layout = #a}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #a>
    gpu.return
  }
}
