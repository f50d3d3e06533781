// EXPECT: not-proved
// WITH: LLVM 22
// The kernel stores 1 before and 2 after.
gpu.module @m {
  llvm.func @helper() -> i32 {
    %k = llvm.mlir.constant(1 : i32) : i32
    llvm.return %k : i32
  }
  gpu.func @k(%dst: memref<i32>) kernel {
    %v = llvm.call @helper() : () -> i32
    memref.store %v, %dst[] : memref<i32>
    gpu.return
  }
}
