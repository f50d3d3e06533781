// EXPECT: not-refuted
// WITH: LLVM 23
// nsz makes the sign of a zero operand insignificant.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %n = arith.addf %x, %x fastmath<nsz> : f32
    %one = arith.constant 1.0 : f32
    %r = math.copysign %one, %n : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
