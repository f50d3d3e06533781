gpu.module @m {
  gpu.func @k(%a: memref<8x16xf32>) kernel {
    "other.use"(%a) : (memref<8x16xf32>) -> ()
    gpu.return
  }
}
