// EXPECT: not-proved
// WITH: LLVM 23
// No order of the reduction adds 4096 and then takes 4093 away.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %c = arith.constant dense<[1.0, 1.0, 1.0]> : vector<3xf32>
    %r = vector.reduction <add>, %c, %x : vector<3xf32> into f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
