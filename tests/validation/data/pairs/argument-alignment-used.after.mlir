gpu.module @m {
  gpu.func @k(%p: !llvm.ptr<1> {llvm.align = 64 : i64}) kernel {
    %i1 = arith.constant 1 : i32
    llvm.store %i1, %p {alignment = 64} : i32, !llvm.ptr<1>
    gpu.return
  }
}
