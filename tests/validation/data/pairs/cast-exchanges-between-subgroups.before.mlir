// EXPECT: not-proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup
// The target moves data between subgroups with nothing but a cast in the middle of the kernel.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] {layout_result_0 = #xegpu.layout<sg_layout = [4], sg_data = [2]>} : memref<64xi32>, vector<8xi32>
    %w = vector.shuffle %v, %v [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xi32>, vector<8xi32>
    vector.store %w, %b[%c0] : memref<64xi32>, vector<8xi32>
    gpu.return
  }
}
