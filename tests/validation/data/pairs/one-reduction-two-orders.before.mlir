// EXPECT: proved
// WITH: LLVM 23
// ASSUMING: in another for each use
// One reduction has one value, so the source stores a zero, and the target subtracts two different sums.
gpu.module @m {
  gpu.func @k(%b: memref<4xf32>, %x: f32, %y: f32, %z: f32) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.from_elements %x, %y, %z : vector<3xf32>
    %s = vector.reduction <add>, %v : vector<3xf32> into f32
    %r = arith.subf %s, %s : f32
    memref.store %r, %b[%c0] : memref<4xf32>
    gpu.return
  }
}
