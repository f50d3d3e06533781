// START: subgroup
// SUBGROUPS: 2
// RELEASES: 22 23 24
// A loop with a run-time bound, an invariant to hoist and a guarded division.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: memref<8x16xi32>, %dst: memref<4x16xi32>, %n: index, %d: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %id = gpu.subgroup_id : index
    %count = arith.minui %n, %c2 : index
    %ts = xegpu.create_nd_tdesc %src : memref<8x16xi32> -> !xegpu.tensor_desc<1x16xi32>
    %td = xegpu.create_nd_tdesc %dst : memref<4x16xi32> -> !xegpu.tensor_desc<1x16xi32>
    scf.for %i = %c0 to %count step %c1 {
      %first = arith.muli %id, %c2 : index
      %row = arith.addi %first, %i : index
      %divides = arith.cmpi ne, %d, %c0 : index
      scf.if %divides {
        %from = arith.remui %c8, %d : index
        %v = xegpu.load_nd %ts[%from, %c0] : !xegpu.tensor_desc<1x16xi32> -> vector<1x16xi32>
        xegpu.store_nd %v, %td[%row, %c0] : vector<1x16xi32>, !xegpu.tensor_desc<1x16xi32>
      }
    }
    gpu.return
  }
}
