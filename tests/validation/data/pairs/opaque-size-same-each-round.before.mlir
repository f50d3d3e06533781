// EXPECT: not-proved
// WITH: LLVM 23
// The unknown op may give a memref of another size in each iteration.
gpu.module @m {
  gpu.func @k(%b: memref<64xindex>, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %m = "other.next"() : () -> memref<?xi32>
    %first = memref.dim %m, %c0 : memref<?xi32>
    %r = scf.for %j = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
      %k = "other.next"() : () -> memref<?xi32>
      %size = memref.dim %k, %c0 : memref<?xi32>
      %start = arith.cmpi eq, %j, %c0 : index
      %t = arith.select %start, %size, %s : index
      scf.yield %t : index
    }
    memref.store %r, %b[%c0] : memref<64xindex>
    gpu.return
  }
}
