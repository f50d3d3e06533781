// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: Could not find layout attribute for operand 0 of operation vector.shape_cast
// CLASS: sound input refused, by xegpu-subgroup-distribute of LLVM 22.1.8
// CORNERS: unit dim
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<1x16xf32>, %dst: memref<16xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<1x16xf32> -> !xegpu.tensor_desc<1x16xf32>
    %v1 = xegpu.load_nd %v0[0, 0] : !xegpu.tensor_desc<1x16xf32> -> vector<1x16xf32>
    %v2 = vector.shape_cast %v1 : vector<1x16xf32> to vector<16xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    xegpu.store_nd %v2, %v3[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }
}
