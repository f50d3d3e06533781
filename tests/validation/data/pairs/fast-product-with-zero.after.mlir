gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = arith.constant 0.0 : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
