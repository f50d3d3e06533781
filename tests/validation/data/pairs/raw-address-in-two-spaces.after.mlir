gpu.module @m {
  gpu.func @k(%p: i64, %c: i1, %x: i32, %y: i32) kernel {
    scf.if %c {
      %g = llvm.inttoptr %p : i64 to !llvm.ptr<1>
      llvm.store %x, %g : i32, !llvm.ptr<1>
    } else {
      %s = llvm.inttoptr %p : i64 to !llvm.ptr<3>
      llvm.store %y, %s : i32, !llvm.ptr<3>
    }
    gpu.return
  }
}
