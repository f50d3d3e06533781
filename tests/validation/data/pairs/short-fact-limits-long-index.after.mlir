gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %v = vector.load %a[%c0] : memref<64xi32>, vector<8xi32>
    %d = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
    %n = arith.constant dense<100> : vector<8xi32>
    %q = arith.divui %n, %v : vector<8xi32>
    %r = vector.extract_strided_slice %q {offsets = [0], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
    vector.store %r, %b[%c0] : memref<64xi32>, vector<2xi32>
    gpu.return
  }
}
