// EXPECT: proved
// WITH: LLVM 23 --source-level workgroup --target-level subgroup
// ASSUMING: in any order
// The scratch memory of a reduction across subgroups stands under a condition.
#l0 = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 2]>
#l1 = #xegpu.slice<#l0, dims = [0]>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%n: index, %src: memref<4x4xf32>, %dst: memref<4xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c2 = arith.constant 2 : index
    %0 = arith.remui %n, %c2 : index
    %c0 = arith.constant 0 : index
    %1 = arith.cmpi eq, %0, %c0 : index
    scf.if %1 {
      %ts = xegpu.create_nd_tdesc %src : memref<4x4xf32> -> !xegpu.tensor_desc<4x4xf32>
      %v = xegpu.load_nd %ts[0, 0] <{layout = #l0}> : !xegpu.tensor_desc<4x4xf32> -> vector<4x4xf32>
      %zero = arith.constant dense<0.0> : vector<4xf32>
      %sums = vector.multi_reduction <add>, %v, %zero [0] : vector<4x4xf32> to vector<4xf32>
      %td = xegpu.create_nd_tdesc %dst : memref<4xf32> -> !xegpu.tensor_desc<4xf32>
      xegpu.store_nd %sums, %td[0] <{layout = #l1}> : vector<4xf32>, !xegpu.tensor_desc<4xf32>
    }
    gpu.return
  }
}
