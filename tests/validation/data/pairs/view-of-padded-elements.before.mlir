// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i24 of a memref takes four bytes, so element 1 does not start at byte 3.
gpu.module @m {
  gpu.func @k(%a: memref<16xi8>, %x: i24) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = memref.view %a[%c0][] : memref<16xi8> to memref<2xi24>
    memref.store %x, %v[%c1] : memref<2xi24>
    gpu.return
  }
}
