// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level lane
// A block store is collective, and at lane level the target leaves it to lane 3.
gpu.module @m {
  gpu.func @k(%b: memref<8x16xf32>) kernel {
    %v = arith.constant dense<1.0> : vector<8x16xf32>
    %d = xegpu.create_nd_tdesc %b : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %v, %d[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
