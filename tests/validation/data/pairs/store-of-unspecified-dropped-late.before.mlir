// EXPECT: not-refuted
// WITH: LLVM 23
// A store of poison may be dropped.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    %p = ub.poison : i32
    memref.store %p, %b[%c0] : memref<64xi32>
    memref.store %i1, %b[%c1] : memref<64xi32>
    gpu.return
  }
}
