// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane --subgroups 1
// ASSUMING: times the bytes of an element, are below 2^30
// Row 2^29 gives zeros, and the target cuts it to row 0.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>, %row: index) kernel {
    %l = gpu.lane_id
    %d = xegpu.create_nd_tdesc %p, shape: [8, 16], strides: [16, 1] : i64 -> !xegpu.tensor_desc<1x16xi32>
    %x = xegpu.load_nd %d[%row, 0] : !xegpu.tensor_desc<1x16xi32> -> vector<1xi32>
    vector.store %x, %b[%l] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
