// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The loop gives the undefined value back, so the source stores at most 10. The target may store 999.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = llvm.mlir.undef : i32
    %ten = arith.constant 10 : i32
    %large = arith.constant 999 : i32
    %y = scf.for %i = %c0 to %n step %c1 iter_args(%v = %u) -> i32 {
      %w = arith.maxsi %v, %u : i32
      scf.yield %w : i32
    }
    %low = arith.cmpi slt, %y, %ten : i32
    %d = arith.select %low, %u, %ten : i32
    memref.store %d, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
