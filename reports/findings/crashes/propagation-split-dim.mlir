// RUN: mlir-opt-24 %s '--gpu-lower-to-xevm-pipeline=xegpu-op-level=workgroup binary-format=llvm'
// IDS: subgroups=2 lanes=16
// EXPECTED: the kernel compiles
// ACTUAL: LLVM ERROR: dimensions being collapsed must be adjacent
// CLASS: a crash, by xegpu-propagate-layout of LLVM 24.0.0
// FEATURES: split dim
#l0 = #xegpu.layout<sg_layout = [2, 1, 1], sg_data = [1, 8, 16]>
#l1 = #xegpu.slice<#l0, dims = [1]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<1024xi8, 3>, %acc: memref<32xf32>, %dst: memref<2x16xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %0 = xegpu.create_mem_desc %src : memref<1024xi8, 3> -> !xegpu.mem_desc<32x8xf32>
    %1 = xegpu.load_matrix %0[0, 0] : !xegpu.mem_desc<32x8xf32> -> vector<32x8xf32>
    %2 = vector.step : vector<32xindex>
    %cst = arith.constant dense<true> : vector<32xi1>
    %3 = xegpu.load %acc[%2], %cst : memref<32xf32>, vector<32xindex>, vector<32xi1> -> vector<32xf32>
    %4 = vector.multi_reduction <add>, %1, %3 [1] : vector<32x8xf32> to vector<32xf32>
    %5 = vector.shape_cast %4 : vector<32xf32> to vector<2x16xf32>
    %6 = xegpu.create_nd_tdesc %dst : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #l1>
    xegpu.store_nd %5, %6[0, 0] <{layout = #l1}> : vector<2x16xf32>, !xegpu.tensor_desc<2x16xf32, #l1>
    gpu.return
  }
}
