// EXPECT: not-refuted
// WITH: LLVM 23
// An and with the extended mask gives 0 at masked-off positions, as the select does.
gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<4xindex>
    %m = vector.constant_mask [2] : vector<4xi1>
    %x = xegpu.load %a[%o], %m : memref<4xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    %k = arith.constant dense<0> : vector<4xi32>
    %r = arith.select %m, %x, %k : vector<4xi1>, vector<4xi32>
    vector.store %r, %b[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
