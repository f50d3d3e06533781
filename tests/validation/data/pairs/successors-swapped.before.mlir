// EXPECT: not-proved
// WITH: LLVM 23
// The two branches have changed places.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %i1 = arith.constant 1 : i32
    cf.cond_br %c, ^one, ^two
    ^one:
    memref.store %i1, %b[%c0] : memref<4xi32>
    gpu.return
    ^two:
    gpu.return
  }
}
