gpu.module @m {
  gpu.func @k(%b: memref<4096xf32>, %n: index, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %x, %key : f32
    %v = arith.constant dense<1.0> : vector<16xf32>
    %d = xegpu.create_nd_tdesc %b[0] : memref<4096xf32> -> !xegpu.tensor_desc<16xf32>
    scf.for %i = %c0 to %c32 step %c16 {
      %r = scf.for %j = %c0 to %n step %c1 iter_args(%s = %d) -> !xegpu.tensor_desc<16xf32> {
        %t = xegpu.update_nd_offset %s, [%c16] : !xegpu.tensor_desc<16xf32>
        scf.yield %t : !xegpu.tensor_desc<16xf32>
      }
      scf.if %rare {
        xegpu.store_nd %v, %r : vector<16xf32>, !xegpu.tensor_desc<16xf32>
      }
    }
    gpu.return
  }
}
