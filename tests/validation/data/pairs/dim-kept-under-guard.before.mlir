// EXPECT: proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The dimension is asked for only where the memref has it.
gpu.module @m {
  gpu.func @k(%a: memref<?x?xi32>, %b: memref<4xindex>, %i: index) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %ok = arith.cmpi ult, %i, %c2 : index
    scf.if %ok {
      %d = memref.dim %a, %i : memref<?x?xi32>
      memref.store %d, %b[%c0] : memref<4xindex>
    }
    gpu.return
  }
}
