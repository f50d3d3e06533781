// EXPECT: not-proved
// WITH: LLVM 23
// powr gives a NaN for a negative base, where powf(-2, 2) is 4.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = math.powf %x, %y : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
