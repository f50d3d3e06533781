gpu.module @m {
  gpu.func @k(%a: memref<64xi32>, %b: memref<64xi32>, %n: index, %f: f32) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i1 = arith.constant 1 : i32
    %i3 = arith.constant 3 : i32
    %key = arith.constant 1234.5 : f32
    %rare = arith.cmpf oeq, %f, %key : f32
    %l = gpu.lane_id
    %first = arith.cmpi eq, %l, %c0 : index
    %r = scf.if %first -> i32 {
      %q = scf.for %j = %c0 to %n step %c1 iter_args(%s = %i1) -> i32 {
        %t = arith.muli %s, %i3 : i32
        scf.yield %t : i32
      }
      scf.yield %q : i32
    } else {
      scf.yield %i1 : i32
    }
    scf.if %rare {
      memref.store %r, %b[%c0] : memref<64xi32>
    }
    gpu.return
  }
}
