// RUN: mlir-opt-22 %s --xegpu-propagate-layout --xegpu-subgroup-distribute
// The pass cannot distribute a step of 32, so the loop, the pointer and the fence stay in a warp region.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%src: i64, %dst: memref<32xf32>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %all = arith.constant dense<true> : vector<32xi1>
    %ones = arith.constant dense<1.0> : vector<32xf32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %ones) -> vector<32xf32> {
      %offsets = vector.step : vector<32xindex>
      %v = xegpu.load %src[%offsets], %all : i64, vector<32xindex>, vector<32xi1> -> vector<32xf32>
      %y = arith.mulf %x, %v : vector<32xf32>
      scf.yield %y : vector<32xf32>
    }
    xegpu.fence memory_kind = global, fence_scope = workgroup
    %t = xegpu.create_nd_tdesc %dst : memref<32xf32> -> !xegpu.tensor_desc<32xf32>
    xegpu.store_nd %r, %t[0] : vector<32xf32>, !xegpu.tensor_desc<32xf32>
    gpu.return
  }
}
