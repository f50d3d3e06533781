// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// ASSUMING: may start at any byte
gpu.module @m {
  gpu.func @k(%a: memref<16xi8>, %x: vector<4xi8>) kernel {
    %c1 = arith.constant 1 : index
    vector.store %x, %a[%c1] : memref<16xi8>, vector<4xi8>
    gpu.return
  }
}
