gpu.module @m {
  gpu.func @k(%a: memref<16xi8>, %x: i24) kernel {
    %c0 = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %v = memref.view %a[%c3][] : memref<16xi8> to memref<2xi24>
    memref.store %x, %v[%c0] : memref<2xi24>
    gpu.return
  }
}
