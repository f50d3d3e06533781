// START: workgroup
// SUBGROUPS: 2
// RELEASES: 23 24
// A reduction across subgroups.
#l = #xegpu.layout<sg_layout = [2, 1], sg_data = [2, 16], inst_data = [1, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4x16xf32>, %dst: memref<4x16xf32>) kernel {
    %ts = xegpu.create_nd_tdesc %src : memref<4x16xf32> -> !xegpu.tensor_desc<4x16xf32>
    %v = xegpu.load_nd %ts[0, 0] <{layout = #l}> : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    %one = arith.constant dense<1.0> : vector<16xf32>
    %s = vector.multi_reduction <add>, %v, %one [0] : vector<4x16xf32> to vector<16xf32>
    %r = vector.broadcast %s : vector<16xf32> to vector<4x16xf32>
    %td = xegpu.create_nd_tdesc %dst : memref<4x16xf32> -> !xegpu.tensor_desc<4x16xf32>
    xegpu.store_nd %r, %td[0, 0] <{layout = #l}> : vector<4x16xf32>, !xegpu.tensor_desc<4x16xf32>
    gpu.return
  }
}
