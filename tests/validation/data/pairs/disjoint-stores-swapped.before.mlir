// EXPECT: proved
// WITH: LLVM 22
// Two stores to different cells change places.
gpu.module @m {
  gpu.func @k(%a: memref<?xf32>, %dst: memref<?xf32>, %i: index, %j: index, %x: f32) kernel {
    %c1 = arith.constant 1 : index
    %k = arith.addi %i, %c1 : index
    memref.store %x, %dst[%i] : memref<?xf32>
    memref.store %x, %dst[%k] : memref<?xf32>
    gpu.return
  }
}
