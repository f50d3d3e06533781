// EXPECT: not-proved
// WITH: LLVM 23
// An unknown op may read the type of its attribute.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    "other.fill"(%b) {value = 1.0 : f16} : (memref<4xi32>) -> ()
    gpu.return
  }
}
