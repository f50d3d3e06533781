gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>) kernel {
    %c4611686018427387904 = arith.constant 4611686018427387904 : index
    %id = gpu.subgroup_id : index
    %at = arith.muli %id, %c4611686018427387904 : index
    %x = vector.load %a[%at] : memref<64xi32>, vector<1xi32>
    %one = arith.constant dense<1> : vector<1xi32>
    %y = arith.addi %x, %one : vector<1xi32>
    vector.store %y, %a[%at] : memref<64xi32>, vector<1xi32>
    gpu.return
  }
}
