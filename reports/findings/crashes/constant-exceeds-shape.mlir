// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=2 lanes=1
// EXPECTED: a diagnostic
// ACTUAL: segmentation fault in mlir::DenseElementsAttr::get
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a tile that is larger than its shape
// CORNERS: non-splat constant, wrap-around
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [4]>
gpu.module @m {
  gpu.func @k(%dst: memref<2xf32>) {
    %v0 = arith.constant {layout_result_0 = #l0} dense<[1, 3]> : vector<2xindex>
    %v1 = arith.index_cast %v0 {layout_result_0 = #l0} : vector<2xindex> to vector<2xi32>
    %v2 = arith.sitofp %v1 {layout_result_0 = #l0} : vector<2xi32> to vector<2xf32>
    %v3 = xegpu.create_nd_tdesc %dst : memref<2xf32> -> !xegpu.tensor_desc<2xf32, #l0>
    xegpu.store_nd %v2, %v3[0] <{layout = #l0}> : vector<2xf32>, !xegpu.tensor_desc<2xf32, #l0>
    gpu.return
  }
}
