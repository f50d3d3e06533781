// RUN: mlir-opt-22 %s --xegpu-wg-to-sg-distribute
// IDS: subgroups=4 lanes=1
// The pass accepts the result order obtained by shuffling positions; the dimension numbers need
// renaming instead. The sound order here, [1, 2, 0], is refused. So no result order compiles
// correctly for this source layout.
// Before the run, buffer argument j holds 1000*j + its flat index.
// WITNESS (LLVM 22.1.8): dst[0, 2] expected 8, sg1 writes 2. 8 cells differ in all.
#a = #xegpu.layout<sg_layout = [1, 2, 2], sg_data = [1, 2, 2], order = [2, 1, 0]>
#b = #xegpu.layout<sg_layout = [1, 2, 2], sg_data = [1, 2, 2], order = [2, 0, 1]>
#sa = #xegpu.slice<#a, dims = [0]>
#sb = #xegpu.slice<#b, dims = [0]>
gpu.module @m {
  gpu.func @k(%src: !xegpu.mem_desc<4x4xf32>, %dst: !xegpu.mem_desc<4x4xf32>) {
    %v = xegpu.load_matrix %src[0, 0] <{layout = #sa}> : !xegpu.mem_desc<4x4xf32> -> vector<4x4xf32>
    %b = vector.broadcast %v {layout_result_0 = #a} : vector<4x4xf32> to vector<1x4x4xf32>
    %t = vector.transpose %b, [0, 2, 1] {layout_result_0 = #b} : vector<1x4x4xf32> to vector<1x4x4xf32>
    %z = arith.constant {layout_result_0 = #sb} dense<0.0> : vector<4x4xf32>
    %r = vector.multi_reduction <add>, %t, %z {layout_result_0 = #sb} [0] : vector<1x4x4xf32> to vector<4x4xf32>
    xegpu.store_matrix %r, %dst[0, 0] <{layout = #sb}> : vector<4x4xf32>, !xegpu.mem_desc<4x4xf32>
    gpu.return
  }
}
