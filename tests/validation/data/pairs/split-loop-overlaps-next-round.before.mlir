// EXPECT: refuted
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 4
// Subgroups in different iterations write the same cell with different values.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %j = %c0 to %n step %c1 {
      %x = arith.index_cast %j : index to i32
      %v = vector.broadcast %x : i32 to vector<4xi32>
      vector.store %v, %b[%j] : memref<64xi32>, vector<4xi32>
    }
    gpu.return
  }
}
