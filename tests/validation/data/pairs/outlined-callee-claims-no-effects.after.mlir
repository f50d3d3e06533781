gpu.module @m {
  llvm.func @put(%x: i32, %p: !llvm.ptr<1>) attributes {sym_visibility = "private", memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
    llvm.store %x, %p : i32, !llvm.ptr<1>
    llvm.return
  }
  gpu.func @k(%p: !llvm.ptr<1>) kernel {
    %i1 = arith.constant 1 : i32
    llvm.call @put(%i1, %p) : (i32, !llvm.ptr<1>) -> ()
    gpu.return
  }
}
