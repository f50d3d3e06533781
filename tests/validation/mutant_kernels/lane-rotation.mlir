// START: lane
// SUBGROUPS: 2
// RELEASES: 22 23 24
// Lanes pass values to the other subgroup through shared memory, then to their neighbours.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<32xf32>, %dst: memref<32xf32>) kernel {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %distance = arith.constant 1 : i32
    %width = arith.constant 16 : i32
    %on = arith.constant dense<true> : vector<1xi1>
    %id = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %first = arith.muli %id, %c16 : index
    %own = arith.addi %first, %lane : index
    %at = vector.broadcast %own : index to vector<1xindex>
    %bytes = memref.alloca() : memref<128xi8, 3>
    %m = xegpu.create_mem_desc %bytes : memref<128xi8, 3> -> !xegpu.mem_desc<2x16xf32>
    %v = xegpu.load %src[%at], %on : memref<32xf32>, vector<1xindex>, vector<1xi1> -> vector<1xf32>
    %x = vector.extract %v[0] : f32 from vector<1xf32>
    xegpu.store_matrix %x, %m[%id, %lane] : f32, !xegpu.mem_desc<2x16xf32>, index, index
    gpu.barrier
    %other = arith.xori %id, %c1 : index
    %y = xegpu.load_matrix %m[%other, %lane] : !xegpu.mem_desc<2x16xf32>, index, index -> f32
    %z, %valid = gpu.shuffle xor %y, %distance, %width : f32
    %q = arith.divf %z, %x fastmath<afn> : f32
    %w = vector.broadcast %q : f32 to vector<1xf32>
    xegpu.store %w, %dst[%at], %on : vector<1xf32>, memref<32xf32>, vector<1xindex>, vector<1xi1>
    gpu.return
  }
}
