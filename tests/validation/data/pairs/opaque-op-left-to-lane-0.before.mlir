// EXPECT: not-proved
// WITH: LLVM 23 --source-level lane --target-level lane
// At lane level every lane runs the unknown op, and in the target only one does.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    "other.count"(%b) : (memref<64xi32>) -> ()
    gpu.return
  }
}
