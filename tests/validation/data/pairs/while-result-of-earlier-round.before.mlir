// EXPECT: not-proved
// WITH: LLVM 23
// The target forwards the value from before the step.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: i32, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %r:2 = scf.while (%s = %i0) : (i32) -> (i32, i32) {
      %t = arith.addi %s, %i1 : i32
      %go = arith.cmpi slt, %t, %n : i32
      scf.condition(%go) %t, %s : i32, i32
    } do {
      ^bb0(%u: i32, %v: i32):
      scf.yield %u : i32
    }
    scf.if %rare {
      memref.store %r#0, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
