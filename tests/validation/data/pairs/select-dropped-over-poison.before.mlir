// EXPECT: refuted
// WITH: LLVM 22
// The target stores poison - poison where the source stores 0.
gpu.module @m {
  gpu.func @k(%a: memref<16xi32>, %b: memref<16xi32>, %dst: memref<16xi32>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %z = arith.constant dense<0> : vector<16xi32>
    %u = ub.poison : vector<16xi32>
    %m = vector.create_mask %n : vector<16xi1>
    %x = vector.maskedload %a[%c0], %m, %u : memref<16xi32>, vector<16xi1>, vector<16xi32> into vector<16xi32>
    %y = vector.maskedload %b[%c0], %m, %u : memref<16xi32>, vector<16xi1>, vector<16xi32> into vector<16xi32>
    %d = arith.subi %x, %y : vector<16xi32>
    %r = arith.select %m, %d, %z : vector<16xi1>, vector<16xi32>
    vector.store %r, %dst[%c0] : memref<16xi32>, vector<16xi32>
    gpu.return
  }
}
