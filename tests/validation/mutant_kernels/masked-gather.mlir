// START: workgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// A gather through a table of offsets and a scatter, both under a mask.
#l = #xegpu.layout<sg_layout = [2], sg_data = [16], inst_data = [16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%table: memref<32xi32>, %src: memref<32xf32>, %dst: memref<32xf32>) kernel {
    %i = vector.step {layout_result_0 = #l} : vector<32xindex>
    %all = arith.constant {layout_result_0 = #l} dense<true> : vector<32xi1>
    %some = vector.constant_mask [21] {layout_result_0 = #l} : vector<32xi1>
    %t = xegpu.load %table[%i], %all <{layout = #l}> {layout_result_0 = #l}
      : memref<32xi32>, vector<32xindex>, vector<32xi1> -> vector<32xi32>
    %o = arith.index_cast %t {layout_result_0 = #l} : vector<32xi32> to vector<32xindex>
    %v = xegpu.load %src[%o], %some <{layout = #l}> {layout_result_0 = #l}
      : memref<32xf32>, vector<32xindex>, vector<32xi1> -> vector<32xf32>
    xegpu.store %v, %dst[%i], %some <{layout = #l}> {layout_operand_0 = #l, layout_operand_2 = #l, layout_operand_3 = #l}
      : vector<32xf32>, memref<32xf32>, vector<32xindex>, vector<32xi1>
    gpu.return
  }
}
