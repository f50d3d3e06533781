// EXPECT: not-proved
// WITH: LLVM 23
// The partial sums of the target may not take in operands from outside the reduction.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.from_elements %x, %y, %z : vector<3xf32>
    %s = vector.reduction <add>, %v : vector<3xf32> into f32
    %r = arith.addf %s, %x : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
