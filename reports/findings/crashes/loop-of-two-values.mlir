// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: segmentation fault
// CLASS: a crash, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// INTERMITTENT: the crash may come from undefined behaviour in the compiler, and so need not come everywhere
// FEATURES: loop, rounds, two carried values
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2]>
gpu.module @m {
  gpu.func @k(%acc: memref<4x2xf32>, %src: memref<4x2xf32>, %dst: memref<4x2xf32>) {
    %0 = xegpu.create_nd_tdesc %acc : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %cst = arith.constant dense<3.000000e+00> : vector<4x2xf32>
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %2:2 = scf.for %arg3 = %c0 to %c2 step %c1 iter_args(%arg4 = %1, %arg5 = %cst) -> (vector<4x2xf32>, vector<4x2xf32>) {
      %5 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
      %6 = xegpu.load_nd %5[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
      %7 = arith.addf %arg4, %6 : vector<4x2xf32>
      scf.yield %7, %arg4 : vector<4x2xf32>, vector<4x2xf32>
    }
    %3 = arith.mulf %2#0, %2#1 : vector<4x2xf32>
    %4 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    xegpu.store_nd %3, %4[0, 0] <{layout = #l0}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l0>
    gpu.return
  }
}
