// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// The two ops give different numbers, although the first stands second in the text and the other runs second.
gpu.module @m {
  gpu.func @k(%b: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %j = %c0 to %c0 step %c1 {
      "test.tick"() : () -> ()
    }
    %m, %x = "test.make"() : () -> (memref<4xi32>, i32)
    %n, %y = "test.make"() : () -> (i32, i32)
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
