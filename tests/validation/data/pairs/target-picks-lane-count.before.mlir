// EXPECT: refuted
// WITH: LLVM 23 --source-level lane --target-level lane
// A layout that only the target has cannot cut the 16 lanes of the source down to 8.
gpu.module @m {
  gpu.func @k(%b: memref<16xindex>) kernel {
    %l = gpu.lane_id
    memref.store %l, %b[%l] : memref<16xindex>
    gpu.return
  }
}
