// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i24 of a memref takes four bytes, so element 1 does not start at byte 3.
gpu.module @m {
  gpu.func @k(%a: memref<4xi24>, %x: i24) kernel {
    %c1 = arith.constant 1 : index
    memref.store %x, %a[%c1] : memref<4xi24>
    gpu.return
  }
}
