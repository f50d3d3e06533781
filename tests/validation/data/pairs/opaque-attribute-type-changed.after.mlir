gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    "other.fill"(%b) {value = 1.0 : f32} : (memref<4xi32>) -> ()
    gpu.return
  }
}
