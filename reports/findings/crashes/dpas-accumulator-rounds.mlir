// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INTERMITTENT: the crash may come from undefined behaviour in the compiler, and so need not come everywhere
// FEATURES: accumulator, rounds
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%lhs: memref<2x4xf16>, %src: memref<4x2xf16>, %acc: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %0 = xegpu.create_nd_tdesc %lhs : memref<2x4xf16> -> !xegpu.tensor_desc<2x4xf16, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x4xf16, #l0> -> vector<2x4xf16>
    %2 = xegpu.create_nd_tdesc %src : memref<4x2xf16> -> !xegpu.tensor_desc<4x2xf16, #l0>
    %3 = xegpu.load_nd %2[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf16, #l0> -> vector<4x2xf16>
    %4 = xegpu.create_nd_tdesc %acc : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    %5 = xegpu.load_nd %4[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
    %6 = xegpu.dpas %1, %3, %5 <{layout_a = #l0, layout_b = #l0, layout_cd = #l0}> : vector<2x4xf16>, vector<4x2xf16>, vector<2x2xf32> -> vector<2x2xf32>
    %7 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    xegpu.store_nd %6, %7[0, 0] <{layout = #l0}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l0>
    gpu.return
  }
}
