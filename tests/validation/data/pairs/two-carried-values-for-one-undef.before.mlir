// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each of two carried values could stand for the source's undefined one, but they differ from each other.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %n: index, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %u = llvm.mlir.undef : i32
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%v = %u) -> i32 {
      %w = arith.xori %v, %x : i32
      memref.store %x, %a[%c1] : memref<4xi32>
      scf.yield %w : i32
    }
    %d = arith.constant 0 : i32
    memref.store %d, %a[%c0] : memref<4xi32>
    gpu.return
  }
}
