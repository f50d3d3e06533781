// START: vector
// SUBGROUPS: 1
// RELEASES: 22 23 24
// A masked gather with a pass-through value, and a scatter.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<4x32xi32>, %dst: memref<32xi32>) kernel {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %i = vector.step : vector<16xindex>
    %even = arith.addi %i, %i : vector<16xindex>
    %some = vector.constant_mask [11] : vector<16xi1>
    %most = vector.constant_mask [14] : vector<16xi1>
    %rest = arith.constant dense<7> : vector<16xi32>
    %v = vector.gather %src[%c2, %c1] [%even], %some, %rest
      : memref<4x32xi32>, vector<16xindex>, vector<16xi1>, vector<16xi32> into vector<16xi32>
    vector.scatter %dst[%c2] [%i], %most, %v : memref<32xi32>, vector<16xindex>, vector<16xi1>, vector<16xi32>
    gpu.return
  }
}
