// RUN: mlir-opt-22 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault in mlir::PatternApplicator::matchAndRewrite
// CLASS: a crash, by xegpu-blocking of LLVM 22.1.8
// CORNERS: offsets on the descriptor, unit dim
#l0 = #xegpu.layout<inst_data = [1, 2]>
#l1 = #xegpu.layout<inst_data = [2]>
gpu.module @m {
  gpu.func @k(%src: memref<2x3xf32>, %dst: memref<2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src[0, 0] : memref<2x3xf32> -> !xegpu.tensor_desc<1x2xf32, #l0>
    %v1 = xegpu.update_nd_offset %v0, [1, 1] : !xegpu.tensor_desc<1x2xf32, #l0>
    %v2 = xegpu.load_nd %v1 <{layout = #l0}> : !xegpu.tensor_desc<1x2xf32, #l0> -> vector<1x2xf32>
    %v3 = vector.shape_cast %v2 {layout_result_0 = #l1} : vector<1x2xf32> to vector<2xf32>
    %v4 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l1>
    xegpu.store_nd %v3, %v4[0] <{layout = #l1}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l1>
    gpu.return
  }
}
