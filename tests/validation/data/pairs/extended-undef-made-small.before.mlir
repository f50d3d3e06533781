// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// An undefined i8 may be 100.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %u = llvm.mlir.undef : i8
    %v = arith.extsi %u : i8 to i32
    memref.store %v, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
