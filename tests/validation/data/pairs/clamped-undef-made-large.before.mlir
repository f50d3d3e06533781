// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The source stores at most 10, whatever the undefined value is. The target may store 999.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %u = llvm.mlir.undef : i32
    %ten = arith.constant 10 : i32
    %v = arith.minsi %u, %ten : i32
    memref.store %v, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
