// EXPECT: not-proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 4
// The unknown op reads the whole buffer before the other subgroups have written their parts.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant dense<1> : vector<4xi32>
    vector.store %v, %b[%c0] : memref<64xi32>, vector<4xi32>
    gpu.barrier
    "other.read"(%b) : (memref<64xi32>) -> ()
    gpu.return
  }
}
