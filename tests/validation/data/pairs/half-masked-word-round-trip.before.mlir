// EXPECT: not-refuted
// WITH: LLVM 23
// A bitcast there and back keeps the defined half of a word.
gpu.module @m {
  gpu.func @k(%a: memref<2xi16>, %b: memref<2xi16>) kernel {
    %o = vector.step : vector<2xindex>
    %m = vector.constant_mask [1] : vector<2xi1>
    %x = xegpu.load %a[%o], %m : memref<2xi16>, vector<2xindex>, vector<2xi1> -> vector<2xi16>
    xegpu.store %x, %b[%o], %m : vector<2xi16>, memref<2xi16>, vector<2xindex>, vector<2xi1>
    gpu.return
  }
}
