// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// In each iteration the subgroups swap rows for columns through shared memory, between barriers.
#rows = #xegpu.layout<sg_layout = [4, 1], sg_data = [1, 8]>
#columns = #xegpu.layout<sg_layout = [1, 4], sg_data = [8, 2]>
!in = !xegpu.tensor_desc<8x8xf32, #rows>
!out = !xegpu.tensor_desc<8x8xf32, #columns>
gpu.module @m {
  gpu.func @k(%src: memref<32x8xf32>, %dst: memref<32x8xf32>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %bytes = memref.alloca() : memref<256xi8, 3>
    %shared = xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<8x8xf32>
    %in = xegpu.create_nd_tdesc %src : memref<32x8xf32> -> !in
    %out = xegpu.create_nd_tdesc %dst : memref<32x8xf32> -> !out
    scf.for %i = %c0 to %n step %c1 {
      %row = arith.muli %i, %c8 : index
      %v = xegpu.load_nd %in[%row, %c0] <{layout = #rows}> : !in -> vector<8x8xf32>
      xegpu.store_matrix %v, %shared[0, 0] <{layout = #rows}> : vector<8x8xf32>, !xegpu.mem_desc<8x8xf32>
      gpu.barrier
      %w = xegpu.load_matrix %shared[0, 0] <{layout = #columns}> : !xegpu.mem_desc<8x8xf32> -> vector<8x8xf32>
      xegpu.store_nd %w, %out[%row, %c0] <{layout = #columns}> : vector<8x8xf32>, !out
      gpu.barrier
    }
    gpu.return
  }
}
