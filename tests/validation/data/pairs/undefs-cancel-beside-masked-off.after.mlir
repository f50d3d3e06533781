gpu.module @m {
  gpu.func @k(%a: memref<4xi32>, %b: memref<4xi32>, %m: vector<4xi1>) kernel {
    %c0 = arith.constant 0 : index
    %o = vector.step : vector<4xindex>
    %x = xegpu.load %a[%o], %m : memref<4xi32>, vector<4xindex>, vector<4xi1> -> vector<4xi32>
    %u = llvm.mlir.undef : vector<4xi32>
    %w = llvm.mlir.undef : vector<4xi32>
    %d = arith.subi %u, %w : vector<4xi32>
    %y = arith.addi %x, %d : vector<4xi32>
    vector.store %y, %b[%c0] : memref<4xi32>, vector<4xi32>
    gpu.return
  }
}
