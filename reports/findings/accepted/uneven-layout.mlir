// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: %dst[1, 0] = 6
// ACTUAL: %dst[1, 0] = 0
// CLASS: bad input accepted, by xegpu-wg-to-sg-distribute of LLVM 22.1.8
// FLAW: the input has a layout that does not divide its shape
// CORNERS: not a power of two, wrap-around
// WITNESS: %dst[1, 0] should be 6, but subgroup 0 writes 0
// The first op that diverges is xegpu.load_matrix.
// The value should have come from %src[1, 0]; it came from no cell of memory.
// 2 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
#l0 = #xegpu.layout<sg_layout = [1, 3], sg_data = [2, 4]>
gpu.module @m {
  gpu.func @k(%src: memref<2x6xf32>, %dst: memref<2x6xf32>) {
    %v0 = xegpu.create_nd_tdesc %src : memref<2x6xf32> -> !xegpu.tensor_desc<2x6xf32, #l0>
    %v1 = xegpu.load_nd %v0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<2x6xf32, #l0> -> vector<2x6xf32>
    %v2 = memref.alloca() : memref<48xi8, 3>
    %v3 = xegpu.create_mem_desc %v2 : memref<48xi8, 3> -> !xegpu.mem_desc<2x6xf32>
    xegpu.store_matrix %v1, %v3[0, 0] <{layout = #l0}> : vector<2x6xf32>, !xegpu.mem_desc<2x6xf32>
    gpu.barrier
    %v4 = xegpu.load_matrix %v3[0, 0] <{layout = #l0}> : !xegpu.mem_desc<2x6xf32> -> vector<2x6xf32>
    %v5 = xegpu.create_nd_tdesc %dst : memref<2x6xf32> -> !xegpu.tensor_desc<2x6xf32, #l0>
    xegpu.store_nd %v4, %v5[0, 0] <{layout = #l0}> : vector<2x6xf32>, !xegpu.tensor_desc<2x6xf32, #l0>
    gpu.return
  }
}
