// START: workgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// An integer update in place, with two rounds for each subgroup.
#l = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 16], inst_data = [2, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<8x16xi32>, %b: memref<8x16xi32>) kernel {
    %ta = xegpu.create_nd_tdesc %a : memref<8x16xi32> -> !xegpu.tensor_desc<8x16xi32, #l>
    %tb = xegpu.create_nd_tdesc %b : memref<8x16xi32> -> !xegpu.tensor_desc<8x16xi32, #l>
    %x = xegpu.load_nd %ta[0, 0] <{layout = #l}> : !xegpu.tensor_desc<8x16xi32, #l> -> vector<8x16xi32>
    %y = xegpu.load_nd %tb[0, 0] <{layout = #l}> : !xegpu.tensor_desc<8x16xi32, #l> -> vector<8x16xi32>
    %s = arith.addi %x, %y overflow<nsw> {layout_result_0 = #l} : vector<8x16xi32>
    %m = arith.maxsi %s, %y {layout_result_0 = #l} : vector<8x16xi32>
    xegpu.store_nd %m, %ta[0, 0] <{layout = #l}> : vector<8x16xi32>, !xegpu.tensor_desc<8x16xi32, #l>
    gpu.return
  }
}
