// RUN: mlir-opt %s --xegpu-wg-to-sg-distribute --xegpu-blocking
// C += A * transpose(B), one 128x128 block of C for each workgroup of 16 subgroups.
// The dpas is in generic form, which is the one spelling that LLVM 22, 23 and main all read.
#a = #xegpu.layout<sg_layout = [4, 4], sg_data = [32, 32], inst_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [4, 4], sg_data = [32, 32], inst_data = [16, 16], order = [1, 0]>
#b_stored = #xegpu.layout<sg_layout = [4, 4], sg_data = [32, 32], inst_data = [16, 16], order = [0, 1]>
#c = #xegpu.layout<sg_layout = [4, 4], sg_data = [32, 32], inst_data = [8, 16]>
!a_tile = !xegpu.tensor_desc<128x32xf16, #a>
!b_tile = !xegpu.tensor_desc<128x32xf16, #b_stored>
!c_tile = !xegpu.tensor_desc<128x128xf32, #c>

gpu.module @kernels [#xevm.target<chip = "pvc">] {
  gpu.func @gemm(%A: memref<1024x512xf16>, %B: memref<1024x512xf16>, %C: memref<1024x1024xf32>) kernel {
    %first = arith.constant 0 : index
    %step = arith.constant 32 : index
    %block = arith.constant 128 : index
    %depth = arith.constant 512 : index
    %x = gpu.block_id x
    %y = gpu.block_id y
    %row = arith.muli %x, %block : index
    %column = arith.muli %y, %block : index
    %ta = xegpu.create_nd_tdesc %A : memref<1024x512xf16> -> !a_tile
    %tb = xegpu.create_nd_tdesc %B : memref<1024x512xf16> -> !b_tile
    %tc = xegpu.create_nd_tdesc %C : memref<1024x1024xf32> -> !c_tile
    %start = xegpu.load_nd %tc[%row, %column] <{layout = #c}> : !c_tile -> vector<128x128xf32>
    %sum = scf.for %k = %first to %depth step %step iter_args(%so_far = %start) -> vector<128x128xf32> {
      %va = xegpu.load_nd %ta[%row, %k] <{layout = #a}> : !a_tile -> vector<128x32xf16>
      %stored = xegpu.load_nd %tb[%column, %k] <{layout = #b_stored}> : !b_tile -> vector<128x32xf16>
      %vb = vector.transpose %stored, [1, 0] {layout_result_0 = #b} : vector<128x32xf16> to vector<32x128xf16>
      %next = "xegpu.dpas"(%va, %vb, %so_far) <{layout_a = #a, layout_b = #b, layout_cd = #c}>
        : (vector<128x32xf16>, vector<32x128xf16>, vector<128x128xf32>) -> vector<128x128xf32>
      scf.yield %next : vector<128x128xf32>
    }
    xegpu.store_nd %sum, %tc[%row, %column] <{layout = #c}> : vector<128x128xf32>, !c_tile
    gpu.return
  }
}
