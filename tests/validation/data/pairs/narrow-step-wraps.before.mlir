// EXPECT: not-proved
// WITH: LLVM 24
// A step of i8 wraps past 127, so half of the comparisons are true.
gpu.module @m {
  gpu.func @k(%b: memref<256xi8>) kernel {
    %c0 = arith.constant 0 : index
    %s = vector.step : vector<256xi8>
    %z = arith.constant dense<0> : vector<256xi8>
    %n = arith.cmpi slt, %s, %z : vector<256xi8>
    %r = arith.extui %n : vector<256xi1> to vector<256xi8>
    vector.store %r, %b[%c0] : memref<256xi8>, vector<256xi8>
    gpu.return
  }
}
