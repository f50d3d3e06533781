// EXPECT: not-refuted
// WITH: LLVM 23
// The unknown op is the only behaviour and is kept, and only a value that nothing uses differs.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<64xi32>, vector<4xi32>
    "other.use"(%v) : (vector<4xi32>) -> ()
    %dead = arith.addi %v, %v : vector<4xi32>
    gpu.return
  }
}
