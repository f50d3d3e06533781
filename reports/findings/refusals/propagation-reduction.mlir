// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// IDS: subgroups=1 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: Could not find layout attribute for operand 0 of operation vector.reduction
// CLASS: sound input refused, by xegpu-subgroup-distribute of LLVM 22.1.8
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<16xf32>, %dst: memref<16xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    %v1 = xegpu.load_nd %v0[0] : !xegpu.tensor_desc<16xf32> -> vector<16xf32>
    %v2 = vector.reduction <add>, %v1 : vector<16xf32> into f32
    %v3 = vector.broadcast %v2 : f32 to vector<16xf32>
    %v4 = xegpu.create_nd_tdesc %dst : memref<16xf32> -> !xegpu.tensor_desc<16xf32>
    xegpu.store_nd %v3, %v4[0] : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }
}
