// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The target fills its scratch cell in the first iteration only, and the value changes with each.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    scf.for %j = %c0 to %n step %c1 {
      %x = memref.load %a[%j] : memref<64xi32>
      scf.if %rare {
        memref.store %x, %b[%j] : memref<64xi32>
      }
    }
    gpu.return
  }
}
