// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INTERMITTENT: the crash may come from undefined behaviour in the compiler, and so need not come everywhere
// FEATURES: rank 3, reduction across ids, slice
#l0 = #xegpu.layout<sg_layout = [2, 2, 1], sg_data = [2, 2, 2]>
#l1 = #xegpu.layout<sg_layout = [2, 1, 2], sg_data = [2, 2, 2]>
#l2 = #xegpu.slice<#l0, dims = [0]>
#l3 = #xegpu.slice<#l1, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<4x4x2xf32>, %acc: memref<4x2xf32>, %dst: memref<2x4xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4x4x2xf32> -> !xegpu.tensor_desc<4x4x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x4x2xf32, #l0> -> vector<4x4x2xf32>
    %2 = xegpu.create_nd_tdesc %acc : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l2>
    %3 = xegpu.load_nd %2[0, 0] <{layout = #l2}> : !xegpu.tensor_desc<4x2xf32, #l2> -> vector<4x2xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [0] : vector<4x4x2xf32> to vector<4x2xf32>
    %5 = vector.transpose %4, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
    %6 = xegpu.create_nd_tdesc %dst : memref<2x4xf32> -> !xegpu.tensor_desc<2x4xf32, #l3>
    xegpu.store_nd %5, %6[0, 0] <{layout = #l3}> : vector<2x4xf32>, !xegpu.tensor_desc<2x4xf32, #l3>
    gpu.return
  }
}
