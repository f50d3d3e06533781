// EXPECT: proved
// WITH: LLVM 22
// The cast of the source is valid only when %a has 32 elements.
gpu.module @m {
  gpu.func @k(%a: memref<?xf32>, %dst: memref<1xindex>) kernel {
    %c0 = arith.constant 0 : index
    %t = memref.cast %a : memref<?xf32> to memref<32xf32>
    %n = memref.dim %t, %c0 : memref<32xf32>
    memref.store %n, %dst[%c0] : memref<1xindex>
    gpu.return
  }
}
