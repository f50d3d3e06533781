// EXPECT: refuted
// WITH: LLVM 22
// Both subgroups update the same tile; the target is real wg-to-sg + canonicalize + cse output.
#l = #xegpu.layout<sg_layout = [2, 1], sg_data = [8, 16]>
!t = !xegpu.tensor_desc<8x16xf32, #l>
gpu.module @m {
  gpu.func @k(%a: memref<8x16xf32>, %ids: memref<2xindex>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %id = gpu.subgroup_id : index
    memref.store %id, %ids[%id] : memref<2xindex>
    %t = xegpu.create_nd_tdesc %a : memref<8x16xf32> -> !t
    %v = xegpu.load_nd %t[0, 0] <{layout = #l}> : !t -> vector<8x16xf32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %v) -> vector<8x16xf32> {
      %y = arith.addf %x, %x {layout_result_0 = #l} : vector<8x16xf32>
      scf.yield %y : vector<8x16xf32>
    } {layout_operand_3 = #l, layout_result_0 = #l}
    xegpu.store_nd %r, %t[0, 0] <{layout = #l}> : vector<8x16xf32>, !t
    gpu.return
  }
}
