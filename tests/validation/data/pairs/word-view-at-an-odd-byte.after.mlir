gpu.module @m {
  gpu.func @k(%a: memref<16xi8>, %x: vector<4xi8>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = memref.view %a[%c1][] : memref<16xi8> to memref<1xi32>
    %w = vector.bitcast %x : vector<4xi8> to vector<1xi32>
    vector.store %w, %v[%c0] : memref<1xi32>, vector<1xi32>
    gpu.return
  }
}
