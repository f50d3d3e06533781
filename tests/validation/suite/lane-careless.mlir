// RUN: mlir-opt --xevm-attach-target='module=unit chip=pvc' --allow-unregistered-dialect \
// RUN:   --xegpu-sg-to-lane-distribute --canonicalize --cse --split-input-file %s | FileCheck %s
// As workgroup-careless.mlir, for lanes, and with cleanups that remove what is unused.
#across = #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>
#square = #xegpu.layout<lane_layout = [4, 4], lane_data = [1, 2]>
#chunks = #xegpu.layout<lane_layout = [16, 1], lane_data = [1, 2]>
#line = #xegpu.layout<lane_layout = [16], lane_data = [1]>
#per_row = #xegpu.slice<#across, dims = [1]>

gpu.module @unit {
  gpu.func @chunks_at_one_offset(%m: memref<64xf16>, %flag: i1) {
    %on = arith.constant dense<true> : vector<16xi1>
    %at = arith.constant dense<20> : vector<16xindex>
    scf.if %flag {
      %v = xegpu.load %m[%at], %on <{chunk_size = 4, layout = #chunks}> : memref<64xf16>, vector<16xindex>, vector<16xi1> -> vector<16x4xf16>
      xegpu.store %v, %m[%at], %on <{chunk_size = 4, layout = #chunks}> : vector<16x4xf16>, memref<64xf16>, vector<16xindex>, vector<16xi1>
    }
    gpu.return
  }

  gpu.func @unknown_values_to_one_cell(%m: memref<64xf32>) {
    %on = arith.constant dense<true> : vector<16xi1>
    %at = arith.constant dense<20> : vector<16xindex>
    %v = "edge.value"() : () -> vector<16xf32>
    xegpu.store %v, %m[%at], %on <{layout = #line}> : vector<16xf32>, memref<64xf32>, vector<16xindex>, vector<16xi1>
    gpu.return
  }

  gpu.func @matrix_in_place(%m: !xegpu.mem_desc<16x16xf32>) {
    %v = xegpu.load_matrix %m[2, 3] <{layout = #square}> : !xegpu.mem_desc<16x16xf32> -> vector<4x8xf32>
    xegpu.store_matrix %v, %m[2, 3] <{layout = #square}> : vector<4x8xf32>, !xegpu.mem_desc<16x16xf32>
    gpu.return
  }

  gpu.func @unused_load(%src: memref<32x16xf32>) {
    %t = xegpu.create_nd_tdesc %src : memref<32x16xf32> -> !xegpu.tensor_desc<4x16xf32>
    %v = xegpu.load_nd %t[4, 0] <{layout = #across}> : !xegpu.tensor_desc<4x16xf32> -> vector<4x16xf32>
    gpu.return
  }

  gpu.func @unknown_values_in_a_loop(%n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %none = arith.constant dense<0.0> : vector<4x16xf32>
    %all = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %none) -> vector<4x16xf32> {
      %s = "edge.value"() : () -> f32
      %v = vector.broadcast %s : f32 to vector<4x16xf32>
      %next = arith.addf %so_far, %v : vector<4x16xf32>
      %kept = xegpu.convert_layout %next <{input_layout = #across, target_layout = #across}> : vector<4x16xf32>
      scf.yield %kept : vector<4x16xf32>
    }
    %pinned = xegpu.convert_layout %all <{input_layout = #across, target_layout = #across}> : vector<4x16xf32>
    "edge.use"(%pinned) : (vector<4x16xf32>) -> ()
    gpu.return
  }

  gpu.func @sums_of_rows_that_are_used() {
    %v = "edge.value"() : () -> vector<2x16xf32>
    %start = arith.constant dense<0.0> : vector<2xf32>
    %sums = vector.multi_reduction <add>, %v, %start [1] : vector<2x16xf32> to vector<2xf32>
    %pinned = xegpu.convert_layout %sums <{input_layout = #per_row, target_layout = #per_row}> : vector<2xf32>
    "edge.use"(%pinned) : (vector<2xf32>) -> ()
    gpu.return
  }

  gpu.func @barrier_between_accesses(%m: memref<64xf32>) {
    %t = xegpu.create_nd_tdesc %m : memref<64xf32> -> !xegpu.tensor_desc<16xf32>
    %v = xegpu.load_nd %t[0] <{layout = #line}> : !xegpu.tensor_desc<16xf32> -> vector<16xf32>
    gpu.barrier
    xegpu.store_nd %v, %t[16] <{layout = #line}> : vector<16xf32>, !xegpu.tensor_desc<16xf32>
    gpu.return
  }
}
