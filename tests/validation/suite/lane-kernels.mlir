// RUN: mlir-opt -pass-pipeline='builtin.module(xevm-attach-target{chip=pvc}, gpu.module(xegpu-propagate-layout{layout-kind=lane}))' \
// RUN:   -allow-unregistered-dialect %s | mlir-opt -allow-unregistered-dialect -xegpu-sg-to-lane-distribute -cse | FileCheck %s
// Propagation and then the whole lane pass, which also converts loops and branches.
#across = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#packed = #xegpu.layout<lane_layout = [1, 16], lane_data = [2, 1]>

gpu.module @unit {
  gpu.func @product_in_a_loop(%a: memref<8x128xf16>, %b: memref<128x16xf16>, %c: memref<8x16xf32>) {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c128 = arith.constant 128 : index
    %left = xegpu.create_nd_tdesc %a : memref<8x128xf16> -> !xegpu.tensor_desc<8x16xf16>
    %right = xegpu.create_nd_tdesc %b : memref<128x16xf16> -> !xegpu.tensor_desc<16x16xf16>
    %c_tile = xegpu.create_nd_tdesc %c : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %old = xegpu.load_nd %c_tile[0, 0] <{layout = #across}> : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
    %new = scf.for %k = %c0 to %c128 step %c16 iter_args(%sum = %old) -> vector<8x16xf32> {
      %x = xegpu.load_nd %left[0, %k] <{layout = #across}> : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
      %y = xegpu.load_nd %right[%k, 0] <{layout = #packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16x16xf16>
      %next = xegpu.dpas %x, %y, %sum {layout_a = #across, layout_b = #packed, layout_cd = #across}
        : vector<8x16xf16>, vector<16x16xf16>, vector<8x16xf32> -> vector<8x16xf32>
      scf.yield %next : vector<8x16xf32>
    }
    xegpu.store_nd %new, %c_tile[0, 0] <{layout = #across}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }

  gpu.func @branch_on_an_unknown_flag(%src: memref<8x16xf32>, %dst: memref<8x16xf32>) {
    %flag = "edge.value"() : () -> i1
    %src_tile = xegpu.create_nd_tdesc %src : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #across}> : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
    %chosen = scf.if %flag -> vector<8x16xf32> {
      %negated = arith.negf %v : vector<8x16xf32>
      scf.yield %negated : vector<8x16xf32>
    } else {
      scf.yield %v : vector<8x16xf32>
    }
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %chosen, %dst_tile[0, 0] <{layout = #across}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }

  gpu.func @unknown_effect_between_accesses(%src: memref<8x16xf32>, %dst: memref<8x16xf32>) {
    %src_tile = xegpu.create_nd_tdesc %src : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %v = xegpu.load_nd %src_tile[0, 0] <{layout = #across}> : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
    "edge.effect"() : () -> ()
    %dst_tile = xegpu.create_nd_tdesc %dst : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    xegpu.store_nd %v, %dst_tile[0, 0] <{layout = #across}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }

  gpu.func @descriptor_arguments(%from: !xegpu.tensor_desc<8x16xf32>, %to: !xegpu.tensor_desc<8x16xf32>) {
    %v = xegpu.load_nd %from[0, 0] <{layout = #across}> : !xegpu.tensor_desc<8x16xf32> -> vector<8x16xf32>
    xegpu.store_nd %v, %to[8, 0] <{layout = #across}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
