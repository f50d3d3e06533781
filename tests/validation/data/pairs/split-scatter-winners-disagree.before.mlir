// EXPECT: not-proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup --subgroups 2
// One value remains in the cell and the source copies it twice, and the subgroups of the target each read
// their own.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %o = arith.constant dense<0> : vector<2xindex>
    %m = arith.constant dense<true> : vector<2xi1>
    %v = vector.step : vector<2xindex>
    %w = arith.index_cast %v : vector<2xindex> to vector<2xi32>
    xegpu.store %w, %a[%o], %m : vector<2xi32>, memref<64xi32>, vector<2xindex>, vector<2xi1>
    %x = memref.load %a[%c0] : memref<64xi32>
    %y = vector.broadcast %x : i32 to vector<2xi32>
    scf.if %rare {
      vector.store %y, %b[%c0] : memref<64xi32>, vector<2xi32>
    }
    gpu.return
  }
}
