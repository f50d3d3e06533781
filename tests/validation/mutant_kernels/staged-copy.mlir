// START: workgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// The kernel's own trip through shared memory, which swaps the rows of the two subgroups.
#rows = #xegpu.layout<sg_layout = [2, 1], sg_data = [1, 16], inst_data = [1, 16]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<2x16xf32>, %dst: memref<2x16xf32>) kernel {
    %bytes = memref.alloca() : memref<256xi8, 3>
    %m = xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<4x16xf32>
    %ts = xegpu.create_nd_tdesc %src : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #rows>
    %v = xegpu.load_nd %ts[0, 0] <{layout = #rows}> : !xegpu.tensor_desc<2x16xf32, #rows> -> vector<2x16xf32>
    xegpu.store_matrix %v, %m[0, 0] <{layout = #rows}> {layout_operand_0 = #rows} : vector<2x16xf32>, !xegpu.mem_desc<4x16xf32>
    xegpu.store_matrix %v, %m[2, 0] <{layout = #rows}> {layout_operand_0 = #rows} : vector<2x16xf32>, !xegpu.mem_desc<4x16xf32>
    gpu.barrier
    %w = xegpu.load_matrix %m[1, 0] <{layout = #rows}> {layout_result_0 = #rows} : !xegpu.mem_desc<4x16xf32> -> vector<2x16xf32>
    %td = xegpu.create_nd_tdesc %dst : memref<2x16xf32> -> !xegpu.tensor_desc<2x16xf32, #rows>
    xegpu.store_nd %w, %td[0, 0] <{layout = #rows}> : vector<2x16xf32>, !xegpu.tensor_desc<2x16xf32, #rows>
    gpu.return
  }
}
