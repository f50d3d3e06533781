// EXPECT: not-proved
// WITH: LLVM 23
// The flag on the call makes a NaN argument or result poison.
gpu.module @m {
  llvm.func @same(%x: f32) -> f32 {
    llvm.return %x : f32
  }
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %r = llvm.call @same(%x) : (f32) -> f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
