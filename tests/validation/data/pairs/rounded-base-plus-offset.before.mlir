// EXPECT: not-proved
// WITH: LLVM 23
// An address that is rounded down to 64 bytes and moved by %n may be %p itself.
gpu.module @m {
  gpu.func @k(%p: i64, %b: memref<4xi32>, %n: i64) kernel {
    %c0 = arith.constant 0 : index
    %i7 = arith.constant 7 : i32
    %mask = arith.constant -64 : i64
    %base = arith.andi %p, %mask : i64
    %q = arith.addi %base, %n : i64
    %to = llvm.inttoptr %q : i64 to !llvm.ptr<1>
    %from = llvm.inttoptr %p : i64 to !llvm.ptr<1>
    llvm.store %i7, %to : i32, !llvm.ptr<1>
    %x = llvm.load %from : !llvm.ptr<1> -> i32
    memref.store %x, %b[%c0] : memref<4xi32>
    gpu.return
  }
}
