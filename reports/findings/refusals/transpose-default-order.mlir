// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// EXPECTED: the kernel compiles
// ACTUAL: failed to legalize operation 'vector.transpose' that was explicitly marked illegal
// CLASS: sound input refused, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
#l0 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2], order = [0, 1]>
#l1 = #xegpu.layout<sg_layout = [1, 1], sg_data = [2, 2], order = [1, 0]>
gpu.module @m {
  gpu.func @k(%src: memref<2x2xf32>, %n: index, %rhs: memref<2x2xf32>, %dst: memref<2x2xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
    %v2 = arith.constant 2 : index
    %v3 = arith.remui %n, %v2 : index
    %v4 = arith.constant 0 : index
    %v5 = arith.cmpi eq, %v3, %v4 : index
    %v6 = scf.if %v5 -> (vector<2x2xf32>) {
      scf.yield %v1 : vector<2x2xf32>
    }
    else {
      %v7 = xegpu.create_nd_tdesc %rhs : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l0>
      %v8 = xegpu.load_nd %v7[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x2xf32, #l0> -> vector<2x2xf32>
      scf.yield %v8 : vector<2x2xf32>
    } {layout_result_0 = #l0}
    %v9 = vector.transpose %v6, [1, 0] {layout_result_0 = #l1} : vector<2x2xf32> to vector<2x2xf32>
    %v10 = xegpu.create_nd_tdesc %dst : memref<2x2xf32> -> !xegpu.tensor_desc<2x2xf32, #l1>
    xegpu.store_nd %v9, %v10[0, 0] <{layout = #l1}> : vector<2x2xf32>, !xegpu.tensor_desc<2x2xf32, #l1>
    gpu.return
  }
}
