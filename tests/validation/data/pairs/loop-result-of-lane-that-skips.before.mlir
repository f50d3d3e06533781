// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level lane
// Only lane 0 runs the loop in the target, and lane 1 stores its result.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    %i3 = arith.constant 3 : i32
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %q = scf.for %j = %c0 to %n step %c1 iter_args(%s = %i1) -> i32 {
      %t = arith.muli %s, %i3 : i32
      scf.yield %t : i32
    }
    scf.if %rare {
      memref.store %q, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
