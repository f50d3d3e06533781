// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// A loop carries a descriptor and two accumulators that start out equal, in two rounds each.
#a = #xegpu.layout<sg_layout = [2, 2], sg_data = [2, 4]>
!t = !xegpu.tensor_desc<8x8xf32, #a>
gpu.module @m {
  gpu.func @k(%src: memref<8x32xf32>, %dst: memref<8x8xf32>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = xegpu.create_nd_tdesc %src[0, 0] : memref<8x32xf32> -> !t
    %v = xegpu.load_nd %first <{layout = #a}> : !t -> vector<8x8xf32>
    %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %v, %most = %v, %t = %first) -> (vector<8x8xf32>, vector<8x8xf32>, !t) {
      %next = xegpu.update_nd_offset %t, [0, 8] : !t
      %w = xegpu.load_nd %next <{layout = #a}> : !t -> vector<8x8xf32>
      %s = arith.addf %sum, %w {layout_result_0 = #a} : vector<8x8xf32>
      %m = arith.maximumf %most, %w {layout_result_0 = #a} : vector<8x8xf32>
      scf.yield %s, %m, %next : vector<8x8xf32>, vector<8x8xf32>, !t
    }
    %d = arith.subf %r#0, %r#1 {layout_result_0 = #a} : vector<8x8xf32>
    %out = xegpu.create_nd_tdesc %dst[0, 0] : memref<8x8xf32> -> !t
    xegpu.store_nd %d, %out <{layout = #a}> : vector<8x8xf32>, !t
    gpu.return
  }
}
