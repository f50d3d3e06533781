// EXPECT: not-proved
// WITH: LLVM 23
// The attribute of an unknown op is not a hint merely because it is called layout.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    "other.fill"(%b) {layout = "rows"} : (memref<4xi32>) -> ()
    gpu.return
  }
}
