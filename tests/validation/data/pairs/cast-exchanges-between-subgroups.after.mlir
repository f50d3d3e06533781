gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %id = gpu.subgroup_id : index
    %at = arith.muli %id, %c2 : index
    %part = vector.load %a[%at] : memref<64xi32>, vector<2xi32>
    %v = builtin.unrealized_conversion_cast %part : vector<2xi32> to vector<8xi32>
    %w = vector.shuffle %v, %v [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xi32>, vector<8xi32>
    vector.store %w, %b[%c0] : memref<64xi32>, vector<8xi32>
    gpu.return
  }
}
