// RUN: mlir-opt-24 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// EXPECTED: the output behaves as the input does
// ACTUAL: the output has undefined behaviour, for subgroup 1: gpu.barrier is reached by only some of the workgroup
// CLASS: wrong code from valid input, by xegpu-wg-to-sg-distribute of LLVM 24.0.0
// FEATURES: reduction across ids, sg_id_range, slice
// WITNESS: the output has undefined behaviour, for subgroup 1: gpu.barrier is reached by only some of the workgroup
// The first op that diverges is vector.multi_reduction.
// Before the run, argument j holds 1000*j + its flat index, wrapped to what its type holds exactly.
// ASSUMES: outside a descriptor's bounds, a load gives 0 and a store does nothing; absent offsets are 0
// ASSUMES: a reduction or matrix product of the input may combine its own operands in any order, and in another for each use of its result; the sign of a zero sum is ignored
// ASSUMES: a mem_desc starts at the first element of its memref, and without a mem_layout it is row-major
#l0 = #xegpu.layout<sg_layout = [2], sg_data = [2]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: memref<4xf32>, %dst: memref<4xf32>) {
    %0 = gpu.subgroup_id : index
    %c1 = arith.constant 1 : index
    %1 = arith.cmpi sge, %0, %c1 : index
    %c3 = arith.constant 3 : index
    %2 = arith.cmpi slt, %0, %c3 : index
    %3 = arith.andi %1, %2 : i1
    scf.if %3 {
      %4 = xegpu.create_nd_tdesc %src : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
      %5 = xegpu.load_nd %4[0] <{layout = #l0}> : !xegpu.tensor_desc<4xf32, #l0> -> vector<4xf32>
      %cst = arith.constant 1.000000e+00 : f32
      %6 = vector.multi_reduction <add>, %5, %cst [0] : vector<4xf32> to f32
      %7 = xegpu.convert_layout %6 <{input_layout = #l1, target_layout = #l1}> : f32
      %8 = vector.broadcast %7 : f32 to vector<4xf32>
      %9 = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32, #l0>
      xegpu.store_nd %8, %9[0] <{layout = #l0}> : vector<4xf32>, !xegpu.tensor_desc<4xf32, #l0>
    } {sg_id_range = #xegpu.range<[1 : i64, 3 : i64]>}
    gpu.return
  }
}
