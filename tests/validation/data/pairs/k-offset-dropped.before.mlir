// EXPECT: refuted
// WITH: LLVM 22
// The target ignores the offset along K, which shows from the second iteration on.
module {
  gpu.module @m [#xevm.target<chip = "pvc">] {
    gpu.func @k(%arg0: memref<64x96xf16>, %arg1: memref<96x64xf16>, %arg2: memref<64x64xf32>, %arg3: index) kernel {
      %c0 = arith.constant 0 : index
      %c32 = arith.constant 32 : index
      %block_id_x = gpu.block_id  x
      %block_id_y = gpu.block_id  y
      %0 = arith.muli %block_id_x, %c32 : index
      %1 = arith.muli %block_id_y, %c32 : index
      %2 = arith.muli %arg3, %c32 : index
      %3 = xegpu.create_nd_tdesc %arg0 : memref<64x96xf16> -> !xegpu.tensor_desc<32x32xf16, #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32], inst_data = [8, 16]>>
      %4 = xegpu.create_nd_tdesc %arg1 : memref<96x64xf16> -> !xegpu.tensor_desc<32x32xf16, #xegpu.layout<sg_layout = [2, 2], sg_data = [32, 16], inst_data = [16, 16]>>
      %5 = xegpu.create_nd_tdesc %arg2 : memref<64x64xf32> -> !xegpu.tensor_desc<32x32xf32, #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>>
      %6 = xegpu.load_nd %5[%0, %1] <{layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>}> : !xegpu.tensor_desc<32x32xf32, #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>> -> vector<32x32xf32>
      %7 = scf.for %arg4 = %c0 to %2 step %c32 iter_args(%arg5 = %6) -> (vector<32x32xf32>) {
        %8 = xegpu.load_nd %3[%0, %arg4] <{layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32], inst_data = [8, 16]>}> : !xegpu.tensor_desc<32x32xf16, #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32], inst_data = [8, 16]>> -> vector<32x32xf16>
        %9 = xegpu.load_nd %4[%arg4, %1] <{layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [32, 16], inst_data = [16, 16]>}> : !xegpu.tensor_desc<32x32xf16, #xegpu.layout<sg_layout = [2, 2], sg_data = [32, 16], inst_data = [16, 16]>> -> vector<32x32xf16>
        %10 = xegpu.dpas %8, %9, %arg5 {layout_a = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32], inst_data = [8, 16]>, layout_b = #xegpu.layout<sg_layout = [2, 2], sg_data = [32, 16], inst_data = [16, 16]>, layout_cd = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>} : vector<32x32xf16>, vector<32x32xf16>, vector<32x32xf32> -> vector<32x32xf32>
        scf.yield %10 : vector<32x32xf32>
      }
      xegpu.store_nd %7, %5[%0, %1] <{layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>}> : vector<32x32xf32>, !xegpu.tensor_desc<32x32xf32, #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>>
      gpu.return
    }
  }
}
