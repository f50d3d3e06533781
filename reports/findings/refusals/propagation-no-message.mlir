// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: it failed with no message
// CLASS: sound input refused, by xegpu-subgroup-distribute of LLVM 22.1.8
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16xf32>, %dst: memref<16x16xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    %v1 = xegpu.load_nd %v0[0] : !xegpu.tensor_desc<16xf32> -> vector<16xf32>
    %v2 = vector.broadcast %v1 : vector<16xf32> to vector<16x16xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<16x16xf32> -> !xegpu.tensor_desc<16x16xf32>
    xegpu.store_nd %v2, %v3[0, 0] : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32>
    gpu.return
  }
}
