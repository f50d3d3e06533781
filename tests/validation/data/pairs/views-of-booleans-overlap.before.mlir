// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// Each i1 of a memref takes a byte, so element 1 of the first view is element 0 of the second.
gpu.module @m {
  gpu.func @k(%b: memref<4xi1>, %x: i1, %y: i1) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %s = memref.alloca() : memref<16xi8, 3>
    %v = memref.view %s[%c0][] : memref<16xi8, 3> to memref<8xi1, 3>
    %w = memref.view %s[%c1][] : memref<16xi8, 3> to memref<8xi1, 3>
    memref.store %x, %v[%c1] : memref<8xi1, 3>
    memref.store %y, %w[%c0] : memref<8xi1, 3>
    %z = memref.load %v[%c1] : memref<8xi1, 3>
    memref.store %z, %b[%c0] : memref<4xi1>
    gpu.return
  }
}
