// EXPECT: not-proved
// WITH: LLVM 23
// The base is loaded from a table and %n and %m are offsets from it, so the two accesses meet when they are
// equal.
gpu.module @m {
  gpu.func @k(%t: memref<1xi64>, %b: memref<4xi32>, %n: i64, %m: i64) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %base = memref.load %t[%c0] : memref<1xi64>
    %p = arith.addi %base, %n : i64
    %q = arith.addi %base, %m : i64
    %to = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    %from = llvm.inttoptr %q : i64 to !llvm.ptr<1>
    llvm.store %i7, %to : i32, !llvm.ptr<1>
    %x = llvm.load %from : !llvm.ptr<1> -> i32
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
