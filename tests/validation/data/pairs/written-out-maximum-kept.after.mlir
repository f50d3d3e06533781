gpu.module @m {
  gpu.func @k(%a: memref<64xf32>, %d: memref<64xf32>, %b: memref<64xf32>, %e: memref<64xf32>) kernel {
    %c0 = arith.constant 0 : index
    %x = vector.load %a[%c0] : memref<64xf32>, vector<64xf32>
    %y = vector.load %d[%c0] : memref<64xf32>, vector<64xf32>
    %g = arith.cmpf ugt, %x, %y : vector<64xf32>
    %s = arith.select %g, %x, %y : vector<64xi1>, vector<64xf32>
    %u = arith.cmpf uno, %y, %y : vector<64xf32>
    %r = arith.select %u, %y, %s : vector<64xi1>, vector<64xf32>
    %m = arith.maximumf %x, %x : vector<64xf32>
    vector.store %r, %b[%c0] : memref<64xf32>, vector<64xf32>
    vector.store %m, %e[%c0] : memref<64xf32>, vector<64xf32>
    gpu.return
  }
}
