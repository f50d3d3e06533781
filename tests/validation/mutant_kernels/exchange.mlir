// START: workgroup
// SUBGROUPS: 2
// RELEASES: 23 24
// A change of layout through shared memory, in a loop with a barrier at its end.
#rows = #xegpu.layout<sg_layout = [2, 1], sg_data = [1, 32], inst_data = [1, 16]>
#cols = #xegpu.layout<sg_layout = [1, 2], sg_data = [2, 16], inst_data = [1, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4x32xi32>, %dst: memref<4x32xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %ts = xegpu.create_nd_tdesc %src : memref<4x32xi32> -> !xegpu.tensor_desc<2x32xi32>
    %td = xegpu.create_nd_tdesc %dst : memref<4x32xi32> -> !xegpu.tensor_desc<2x32xi32>
    scf.for %r = %c0 to %c4 step %c2 {
      %v = xegpu.load_nd %ts[%r, 0] <{layout = #rows}> : !xegpu.tensor_desc<2x32xi32> -> vector<2x32xi32>
      %w = xegpu.convert_layout %v <{input_layout = #rows, target_layout = #cols}> : vector<2x32xi32>
      xegpu.store_nd %w, %td[%r, 0] <{layout = #cols}> : vector<2x32xi32>, !xegpu.tensor_desc<2x32xi32>
      gpu.barrier
    }
    gpu.return
  }
}
