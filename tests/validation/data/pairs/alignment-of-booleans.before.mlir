// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i1 of a memref takes a byte, so elements 0 and 2 can both be aligned, and the branch is defined.
gpu.module @m {
  gpu.func @k(%a: memref<4xi1>, %c: i1, %x: i1, %y: i1) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    scf.if %c {
      memref.store %x, %a[%c0] {alignment = 2} : memref<4xi1>
      memref.store %x, %a[%c2] {alignment = 2} : memref<4xi1>
    }
    memref.store %x, %a[%c3] : memref<4xi1>
    gpu.return
  }
}
