gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    "other.fill"(%b) {layout = "columns"} : (memref<4xi32>) -> ()
    gpu.return
  }
}
