// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute --xegpu-blocking --canonicalize --cse --xegpu-propagate-layout --xegpu-subgroup-distribute
// A product with an unknown number of steps along K, through all three levels.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 32], inst_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [2, 2], sg_data = [32, 16], inst_data = [16, 16]>
#c = #xegpu.layout<sg_layout = [2, 2], sg_data = [16, 16], inst_data = [8, 16]>
!a = !xegpu.tensor_desc<32x32xf16, #a>
!b = !xegpu.tensor_desc<32x32xf16, #b>
!c = !xegpu.tensor_desc<32x32xf32, #c>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%A: memref<64x96xf16>, %B: memref<96x64xf16>, %C: memref<64x64xf32>, %steps: index) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %x = gpu.block_id x
    %y = gpu.block_id y
    %row = arith.muli %x, %c32 : index
    %column = arith.muli %y, %c32 : index
    %depth = arith.muli %steps, %c32 : index
    %ta = xegpu.create_nd_tdesc %A : memref<64x96xf16> -> !a
    %tb = xegpu.create_nd_tdesc %B : memref<96x64xf16> -> !b
    %tc = xegpu.create_nd_tdesc %C : memref<64x64xf32> -> !c
    %start = xegpu.load_nd %tc[%row, %column] <{layout = #c}> : !c -> vector<32x32xf32>
    %sum = scf.for %k = %c0 to %depth step %c32 iter_args(%so_far = %start) -> vector<32x32xf32> {
      %a = xegpu.load_nd %ta[%row, %k] <{layout = #a}> : !a -> vector<32x32xf16>
      %b = xegpu.load_nd %tb[%k, %column] <{layout = #b}> : !b -> vector<32x32xf16>
      %next = xegpu.dpas %a, %b, %so_far {layout_a = #a, layout_b = #b, layout_cd = #c} : vector<32x32xf16>, vector<32x32xf16>, vector<32x32xf32> -> vector<32x32xf32>
      scf.yield %next : vector<32x32xf32>
    }
    xegpu.store_nd %sum, %tc[%row, %column] <{layout = #c}> : vector<32x32xf32>, !c
    gpu.return
  }
}
