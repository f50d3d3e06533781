// RUN: mlir-opt-22 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: 'vector.broadcast' op source rank higher than destination rank
// CLASS: sound input refused, by xegpu-blocking of LLVM 22.1.8
// CORNERS: rounds, unit dim
#l0 = #xegpu.layout<inst_data = [1, 2]>
gpu.module @m {
  gpu.func @k(%src: memref<1x2xf32>, %dst: memref<2x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<1x2xf32> -> !xegpu.tensor_desc<1x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<1x2xf32, #l0> -> vector<1x2xf32>
    %v2 = vector.broadcast %v1 {layout_result_0 = #l0} : vector<1x2xf32> to vector<2x2xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %v2, %v3[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
