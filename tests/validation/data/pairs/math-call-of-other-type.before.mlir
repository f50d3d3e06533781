// EXPECT: not-proved
// WITH: LLVM 23
// The mangled name is that of the function on doubles, and the call passes a float.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = math.exp %x : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
