// EXPECT: not-proved
// WITH: LLVM 23 --source-level subgroup --target-level subgroup --subgroups 1
// An address in shared memory has 32 bits, so %base may be the buffer and both arguments offsets into it.
gpu.module @m {
  gpu.func @k(%off: i32, %other: i32, %out: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %base = "test.base"() : () -> i32
    %s = arith.addi %base, %off : i32
    %t = arith.addi %base, %other : i32
    %q = llvm.inttoptr %s : i32 to !llvm.ptr<3>
    %r = llvm.inttoptr %t : i32 to !llvm.ptr<3>
    llvm.store %x, %q : i32, !llvm.ptr<3>
    %y = llvm.load %r : !llvm.ptr<3> -> i32
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
