// START: vector
// SUBGROUPS: 1
// RELEASES: 22 23 24
// Transfers and a contraction in the vector dialect, with a read that may need padding.
#a = affine_map<(i, j, k) -> (i, k)>
#b = affine_map<(i, j, k) -> (k, j)>
#c = affine_map<(i, j, k) -> (i, j)>
gpu.module @m [#xevm.target<chip = "pvc">] {
  gpu.func @k(%a: memref<12x32xf16>, %b: memref<16x32xf16>, %c: memref<8x16xf32>, %row: index) kernel {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %pad16 = arith.constant 0.0 : f16
    %pad32 = arith.constant 0.0 : f32
    %at = arith.maxsi %row, %c0 : index
    %x = vector.transfer_read %a[%at, %c0], %pad16 {in_bounds = [false, true]} : memref<12x32xf16>, vector<8x16xf16>
    %y = vector.transfer_read %b[%c0, %c16], %pad16 {in_bounds = [true, true]} : memref<16x32xf16>, vector<16x16xf16>
    %old = vector.transfer_read %c[%c0, %c0], %pad32 {in_bounds = [true, true]} : memref<8x16xf32>, vector<8x16xf32>
    %new = vector.contract {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"]}
      %x, %y, %old : vector<8x16xf16>, vector<16x16xf16> into vector<8x16xf32>
    vector.transfer_write %new, %c[%c0, %c0] {in_bounds = [true, true]} : vector<8x16xf32>, memref<8x16xf32>
    gpu.return
  }
}
