// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=1 lanes=1
// With two rounds along K the partial products are never summed; only the first is stored.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): C[0, 0] expected 662656, sg0 writes 139840. 128 cells differ in all.
#a = #xegpu.layout<sg_layout = [1, 1], sg_data = [8, 16]>
#b = #xegpu.layout<sg_layout = [1, 1], sg_data = [16, 16]>
#c = #xegpu.layout<sg_layout = [1, 1], sg_data = [8, 16]>
gpu.module @m {
  gpu.func @k(%A: memref<8x32xf16>, %B: memref<32x16xf16>, %C: memref<8x16xf32>) {
    %tx = xegpu.create_nd_tdesc %A : memref<8x32xf16> -> !xegpu.tensor_desc<8x32xf16, #a>
    %x = xegpu.load_nd %tx[0, 0] <{layout = #a}> : !xegpu.tensor_desc<8x32xf16, #a> -> vector<8x32xf16>
    %ty = xegpu.create_nd_tdesc %B : memref<32x16xf16> -> !xegpu.tensor_desc<32x16xf16, #b>
    %y = xegpu.load_nd %ty[0, 0] <{layout = #b}> : !xegpu.tensor_desc<32x16xf16, #b> -> vector<32x16xf16>
    %r = xegpu.dpas %x, %y {layout_a = #a, layout_b = #b, layout_cd = #c, layout_result_0 = #c} : vector<8x32xf16>, vector<32x16xf16> -> vector<8x16xf32>
    %tC = xegpu.create_nd_tdesc %C : memref<8x16xf32> -> !xegpu.tensor_desc<8x16xf32, #c>
    xegpu.store_nd %r, %tC[0, 0] <{layout = #c}> : vector<8x16xf32>, !xegpu.tensor_desc<8x16xf32, #c>
    gpu.return
  }
}
