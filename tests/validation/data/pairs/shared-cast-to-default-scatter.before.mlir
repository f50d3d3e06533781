// EXPECT: not-proved
// WITH: LLVM 23
// XeGPU takes a memref with no address space for global memory.
gpu.module @m {
  gpu.func @k(%s: memref<4xi32, 3>) kernel {
    %c0 = arith.constant 0 : index
    %v = arith.constant dense<7> : vector<4xi32>
    vector.store %v, %s[%c0] : memref<4xi32, 3>, vector<4xi32>
    gpu.return
  }
}
