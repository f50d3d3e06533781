// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault in mlir::DictionaryAttr::get
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// CORNERS: accumulator, rounds
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%lhs: memref<2x4xf16>, %src: memref<4x2xf16>, %acc: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %lhs : memref<2x4xf16> -> !xegpu.tensor_desc<2x4xf16, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf16, #l0> -> vector<2x4xf16>
    %v2 = xegpu.create_nd_tdesc %src : memref<4x2xf16> -> !xegpu.tensor_desc<4x2xf16, #l0>
    %v3 = xegpu.load_nd %v2[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf16, #l0> -> vector<4x2xf16>
    %v4 = xegpu.create_nd_tdesc %acc : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    %v5 = xegpu.load_nd %v4[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
    %v6 = xegpu.dpas %v1, %v3, %v5 {layout_a = #l0, layout_b = #l0, layout_cd = #l0, layout_result_0 = #l0} : vector<2x4xf16>, vector<4x2xf16>, vector<2x2xf32> -> vector<2x2xf32>
    %v7 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %v6, %v7[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
