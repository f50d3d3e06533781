// START: workgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// Elementwise float ops on a tile at a run-time offset, which may hang over the edge.
#l = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 32], inst_data = [2, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<6x32xf32>, %dst: memref<6x32xf16>, %row: index) kernel {
    %ts = xegpu.create_nd_tdesc %src : memref<6x32xf32> -> !xegpu.tensor_desc<4x32xf32, #l>
    %x = xegpu.load_nd %ts[%row, 0] <{layout = #l}> : !xegpu.tensor_desc<4x32xf32, #l> -> vector<4x32xf32>
    %floor = arith.constant {layout_result_0 = #l} dense<0.5> : vector<4x32xf32>
    %m = arith.maximumf %x, %floor {layout_result_0 = #l} : vector<4x32xf32>
    %e = math.exp %m fastmath<afn> {layout_result_0 = #l} : vector<4x32xf32>
    %d = arith.subf %e, %x {layout_result_0 = #l} : vector<4x32xf32>
    %h = arith.truncf %d {layout_result_0 = #l} : vector<4x32xf32> to vector<4x32xf16>
    %td = xegpu.create_nd_tdesc %dst : memref<6x32xf16> -> !xegpu.tensor_desc<4x32xf16, #l>
    xegpu.store_nd %h, %td[%row, 0] <{layout = #l}> : vector<4x32xf16>, !xegpu.tensor_desc<4x32xf16, #l>
    gpu.return
  }
}
