// EXPECT: not-proved
// WITH: LLVM 23
// Adding 0.0 to the plain sum turns -0 into +0, and a reduction elsewhere does not allow that.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = vector.from_elements %x, %y : vector<2xf32>
    %s = vector.reduction <add>, %v : vector<2xf32> into f32
    memref.store %s, %b[%c0] : memref<4xf32>
    %r = arith.addf %x, %y : f32
    memref.store %r, %b[%c1] : memref<4xf32>
    gpu.return
  }
}
