// START: workgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// A matrix product with a loop over K, on the rows that the block id picks.
#a = #xegpu.layout<sg_layout = [2, 1], sg_data = [8, 16], inst_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [2, 1], sg_data = [16, 16], inst_data = [16, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<32x32xf16>, %b: memref<32x16xf16>, %c: memref<32x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %block = gpu.block_id x
    %row = arith.muli %block, %c16 : index
    %ta = xegpu.create_nd_tdesc %a : memref<32x32xf16> -> !xegpu.tensor_desc<16x16xf16, #a>
    %tb = xegpu.create_nd_tdesc %b : memref<32x16xf16> -> !xegpu.tensor_desc<16x16xf16, #b>
    %zero = arith.constant {layout_result_0 = #a} dense<0.0> : vector<16x16xf32>
    %sum = scf.for %i = %c0 to %c32 step %c16 iter_args(%part = %zero) -> vector<16x16xf32> {
      %x = xegpu.load_nd %ta[%row, %i] <{layout = #a}> : !xegpu.tensor_desc<16x16xf16, #a> -> vector<16x16xf16>
      %y = xegpu.load_nd %tb[%i, 0] <{layout = #b}> : !xegpu.tensor_desc<16x16xf16, #b> -> vector<16x16xf16>
      %next = "xegpu.dpas"(%x, %y, %part) <{layout_a = #a, layout_b = #b, layout_cd = #a}> {layout_result_0 = #a}
        : (vector<16x16xf16>, vector<16x16xf16>, vector<16x16xf32>) -> vector<16x16xf32>
      scf.yield %next : vector<16x16xf32>
    } {layout_result_0 = #a}
    %tc = xegpu.create_nd_tdesc %c : memref<32x16xf32> -> !xegpu.tensor_desc<16x16xf32, #a>
    xegpu.store_nd %sum, %tc[%row, 0] <{layout = #a}> : vector<16x16xf32>, !xegpu.tensor_desc<16x16xf32, #a>
    gpu.return
  }
}
