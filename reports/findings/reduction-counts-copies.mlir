// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// EXPECTED: %dst[0, 0] = 29
// ACTUAL: %dst[0, 0] = 57
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: reduction across ids, reduction over copies, reduction over several dims, slice, wrap-around
// WITNESS: %dst[0, 0] should be 29, but subgroup 1 writes 57
// The first op that diverges is vector.broadcast.
// The value should have come from %src[0, 0], %src[0, 1], %src[1, 0], %src[1, 1] and 4 more cells; it came from %src[0, 0], %src[0, 1], %src[1, 0], %src[1, 1] and 4 more cells.
// 8 cells of %dst differ in this run.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [0, 1]>
gpu.module @m {
  gpu.func @k(%src: memref<4x2xf32>, %dst: memref<4x2xf32>) {
    %0 = xegpu.create_nd_tdesc %src : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    %1 = xegpu.load_nd %0[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x2xf32, #l0> -> vector<4x2xf32>
    %cst = arith.constant 1.000000e+00 : f32
    %2 = vector.multi_reduction <add>, %1, %cst [0, 1] : vector<4x2xf32> to f32
    %3 = xegpu.convert_layout %2 <{input_layout = #l1, target_layout = #l1}> : f32
    %4 = vector.broadcast %3 : f32 to vector<4x2xf32>
    %5 = xegpu.create_nd_tdesc %dst : memref<4x2xf32> -> !xegpu.tensor_desc<4x2xf32, #l0>
    xegpu.store_nd %4, %5[0, 0] <{layout = #l0}> : vector<4x2xf32>, !xegpu.tensor_desc<4x2xf32, #l0>
    gpu.return
  }
}
