// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup
// A block of 24 threads has two subgroups, whatever a layout of one subgroup says.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %i7 = arith.constant 7 : i32
    %u = arith.constant {layout_result_0 = #xegpu.layout<sg_layout = [1], sg_data = [4]>} dense<0> : vector<4xi32>
    %id = gpu.subgroup_id : index
    memref.store %i7, %b[%id] : memref<64xi32>
    gpu.return
  }
}
