// EXPECT: not-proved
// WITH: LLVM 23
// A call whose convention is not that of its callee is undefined.
gpu.module @m {
  llvm.func @put(%x: i32, %p: !llvm.ptr<1>) {
    llvm.store %x, %p : i32, !llvm.ptr<1>
    llvm.return
  }
  gpu.func @k(%p: !llvm.ptr<1>) kernel {
    %i1 = arith.constant 1 : i32
    llvm.call @put(%i1, %p) : (i32, !llvm.ptr<1>) -> ()
    gpu.return
  }
}
