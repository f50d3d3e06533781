// EXPECT: proved
// WITH: LLVM 23 --source-level lane --target-level lane --subgroups 1
// ASSUMING: no run-time size or pitch of a block access is negative
// The target takes a negative pitch for 0.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<16xi32>, %n: index) kernel {
    %l = gpu.lane_id
    %d = xegpu.create_nd_tdesc %p, shape: [8, 16], strides: [%n, 1] : i64 -> !xegpu.tensor_desc<1x16xi32>
    %x = xegpu.load_nd %d[1, 0] : !xegpu.tensor_desc<1x16xi32> -> vector<1xi32>
    vector.store %x, %b[%l] : memref<16xi32>, vector<1xi32>
    gpu.return
  }
}
