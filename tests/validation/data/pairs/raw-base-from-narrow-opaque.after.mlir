gpu.module @m {
  gpu.func @k(%off: i32, %other: i32, %out: memref<4xi32>, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %base = "test.base"() : () -> i32
    %s = arith.addi %base, %off : i32
    %t = arith.addi %base, %other : i32
    %q = llvm.inttoptr %s : i32 to !llvm.ptr<3>
    %r = llvm.inttoptr %t : i32 to !llvm.ptr<3>
    %y = llvm.load %r : !llvm.ptr<3> -> i32
    llvm.store %x, %q : i32, !llvm.ptr<3>
    memref.store %y, %out[%c0] : memref<4xi32>
    gpu.return
  }
}
