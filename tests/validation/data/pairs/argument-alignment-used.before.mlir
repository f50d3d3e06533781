// EXPECT: not-refuted
// WITH: LLVM 23
// The argument is declared aligned to 64 bytes, so the target may promise that.
gpu.module @m {
  gpu.func @k(%p: !llvm.ptr<1> {llvm.align = 64 : i64}) kernel {
    %i1 = arith.constant 1 : i32
    llvm.store %i1, %p : i32, !llvm.ptr<1>
    gpu.return
  }
}
