// RUN: mlir-opt %s --xegpu-propagate-layout=layout-kind=lane --xegpu-optimize-peephole
// ASSUMING: multiples of 4 bytes
// The peephole pass loads B as 32-bit words, and so halves a width and a pitch that are known only at run time.
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<8x16xf16>, %b: i64, %c: memref<8x16xf32>, %rows: index, %width: index, %step: index) kernel {
    %c1 = arith.constant 1 : index
    %block = gpu.block_id x
    %row = arith.muli %block, %step : index
    %ta = xegpu.create_nd_tdesc %a : memref<8x16xf16> -> !xegpu.tensor_desc<8x16xf16>
    %tb = xegpu.create_nd_tdesc %b, shape: [%rows, %width], strides: [%width, %c1] : i64 -> !xegpu.tensor_desc<16x16xf16>
    %tc = xegpu.create_nd_tdesc %c : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32>
    %x = xegpu.load_nd %ta[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8x16xf16>
    %y = xegpu.load_nd %tb[%row, 16] : !xegpu.tensor_desc<16x16xf16> -> vector<16x16xf16>
    %yt = vector.transpose %y, [1, 0] : vector<16x16xf16> to vector<16x16xf16>
    %z = xegpu.dpas %x, %yt : vector<8x16xf16>, vector<16x16xf16> -> vector<8x16xf32>
    xegpu.store_nd %z, %tc[0, 0] : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32>
    gpu.return
  }
}
