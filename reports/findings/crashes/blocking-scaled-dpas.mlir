// RUN: mlir-opt-24 %s --xegpu-blocking
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault
// CLASS: a crash, by xegpu-blocking of LLVM 24.0.0
// INTERMITTENT: the crash may come from undefined behaviour in the compiler, and so need not come everywhere
// FEATURES: dpas_mx, rounds
#l0 = #xegpu.layout<inst_data = [2, 32]>
#l1 = #xegpu.layout<inst_data = [32, 2]>
#l2 = #xegpu.layout<inst_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%a: memref<2x64xf8E5M2>, %b: memref<64x2xf8E5M2>, %src: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %0 = xegpu.create_nd_tdesc %a : memref<2x64xf8E5M2> -> !xegpu.tensor_desc<2x64xf8E5M2, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x64xf8E5M2, #l0> -> vector<2x64xf8E5M2>
    %2 = xegpu.create_nd_tdesc %b : memref<64x2xf8E5M2> -> !xegpu.tensor_desc<64x2xf8E5M2, #l1>
    %3 = xegpu.load_nd %2[0, 0] <{layout = #l1}> : !xegpu.tensor_desc<64x2xf8E5M2, #l1> -> vector<64x2xf8E5M2>
    %4 = xegpu.create_nd_tdesc %src : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l2>
    %5 = xegpu.load_nd %4[0, 0] <{layout = #l2}> : !xegpu.tensor_desc<2x2xf32, #l2> -> vector<2x2xf32>
    %6 = xegpu.dpas_mx %1, %3, %5 <{layout_a = #l0, layout_b = #l1, layout_cd = #l2}> : (vector<2x64xf8E5M2>, vector<64x2xf8E5M2>, vector<2x2xf32>) -> vector<2x2xf32>
    %7 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l2>
    xegpu.store_nd %6, %7[0, 0] <{layout = #l2}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l2>
    gpu.return
  }
}
