// EXPECT: not-proved
// WITH: LLVM 23
// The new callee promises not to touch memory, and stores.
gpu.module @m {
  gpu.func @k(%p: !llvm.ptr<1>) kernel {
    %i1 = arith.constant 1 : i32
    llvm.store %i1, %p : i32, !llvm.ptr<1>
    gpu.return
  }
}
