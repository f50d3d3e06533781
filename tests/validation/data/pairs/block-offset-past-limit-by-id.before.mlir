// EXPECT: refuted
// WITH: LLVM 23 --source-level lane --target-level lane --subgroups 4
// Every subgroup but 0 reads at row 2^32 times its id, which gives zeros, and the target cuts the row to 32
// bits.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<64x16xi32>) kernel {
    %c4294967296 = arith.constant 4294967296 : index
    %id = gpu.subgroup_id : index
    %l = gpu.lane_id
    %row = arith.muli %id, %c4294967296 : index
    %d = xegpu.create_nd_tdesc %p, shape: [8, 16], strides: [16, 1] : i64 -> !xegpu.tensor_desc<1x16xi32>
    %x = xegpu.load_nd %d[%row, 0] : !xegpu.tensor_desc<1x16xi32> -> vector<1xi32>
    vector.store %x, %b[%id, %l] : memref<64x16xi32>, vector<1xi32>
    gpu.return
  }
}
