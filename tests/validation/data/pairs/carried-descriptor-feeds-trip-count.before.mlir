// EXPECT: not-refuted
// WITH: LLVM 22 --source-level subgroup --target-level subgroup --subgroups 1
// A trip count is read through a descriptor before the body has computed the step of that descriptor.
gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<4xi32>, %n: index, %k: index, %x: i32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %d = xegpu.create_nd_tdesc %a[0] : memref<64xi32> -> !xegpu.tensor_desc<16xi32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%e = %d) -> !xegpu.tensor_desc<16xi32> {
      %v = xegpu.load_nd %e : !xegpu.tensor_desc<16xi32> -> vector<16xi32>
      %f = vector.extract %v[0] : i32 from vector<16xi32>
      %m = arith.index_cast %f : i32 to index
      scf.for %j = %c0 to %m step %c1 {
        memref.store %x, %b[%c0] : memref<4xi32>
      }
      %s = arith.muli %k, %c2 : index
      %g = xegpu.update_nd_offset %e, [%s] : !xegpu.tensor_desc<16xi32>
      scf.yield %g : !xegpu.tensor_desc<16xi32>
    }
    gpu.return
  }
}
