gpu.module @m {
  gpu.func @k(%p: !llvm.ptr<1> {llvm.dereferenceable = 4 : i64}, %b: memref<64xi32>, %c: i1) kernel {
    %c0 = arith.constant 0 : index
    %x = llvm.load %p : !llvm.ptr<1> -> i32
    scf.if %c {
      memref.store %x, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
