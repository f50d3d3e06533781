// EXPECT: refuted
// WITH: LLVM 22
// One base pointer, two offsets: with i = j the load moved above the store reads the old bytes.
gpu.module @m {
  gpu.func @k(%base: index, %i: i64, %j: i64, %dst: memref<16xi8>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<16xindex>
    %m = arith.constant dense<true> : vector<16xi1>
    %z = arith.constant dense<0> : vector<16xi8>
    %b = arith.index_cast %base : index to i64
    %p = arith.addi %b, %i : i64
    %q = arith.addi %b, %j : i64
    xegpu.store %z, %p[%o], %m : vector<16xi8>, i64, vector<16xindex>, vector<16xi1>
    %v = xegpu.load %q[%o], %m : i64, vector<16xindex>, vector<16xi1> -> vector<16xi8>
    vector.store %v, %dst[%c0] : memref<16xi8>, vector<16xi8>
    gpu.return
  }
}
