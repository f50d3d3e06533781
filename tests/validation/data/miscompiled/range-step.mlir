// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=3 lanes=1
// Inside sg_id_range the store subtracts the range start from the id; vector.step does not.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0] expected 0, sg1 writes 4. 8 cells differ in all.
#a = #xegpu.layout<sg_layout = [2], sg_data = [4]>
gpu.module @m {
  gpu.func @k(%dst: memref<8xi32>) {
    %id = gpu.subgroup_id : index
    %lo = arith.constant 1 : index
    %hi = arith.constant 3 : index
    %ge = arith.cmpi sge, %id, %lo : index
    %lt = arith.cmpi slt, %id, %hi : index
    %in = arith.andi %ge, %lt : i1
    scf.if %in {
      %c = vector.step {layout_result_0 = #a} : vector<8xindex>
      %v = arith.index_cast %c {layout_result_0 = #a} : vector<8xindex> to vector<8xi32>
      %tdst = xegpu.create_nd_tdesc %dst : memref<8xi32> -> !xegpu.tensor_desc<8xi32, #a>
      xegpu.store_nd %v, %tdst[0] <{layout = #a}> : vector<8xi32>, !xegpu.tensor_desc<8xi32, #a>
    } {sg_id_range = #xegpu.range<[1, 3]>}
    gpu.return
  }
}
