module {
  gpu.module @m [#xevm.target<chip = "pvc">] {
    gpu.func @k(%arg0: index, %arg1: memref<4x4xf32>, %arg2: memref<4xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c2 = arith.constant 2 : index
      %0 = arith.remui %arg0, %c2 : index
      %c0 = arith.constant 0 : index
      %1 = arith.cmpi eq, %0, %c0 : index
      scf.if %1 {
        %2 = xegpu.create_nd_tdesc %arg1 : memref<4x4xf32> -> !xegpu.tensor_desc<2x2xf32>
        %3 = gpu.subgroup_id : index
        %4 = arith.remui %3, %c2 : index
        %5 = arith.divui %3, %c2 : index
        %6 = arith.remui %5, %c2 : index
        %7 = arith.muli %6, %c2 : index
        %8 = arith.muli %4, %c2 : index
        %c4 = arith.constant 4 : index
        %9 = arith.remui %7, %c4 : index
        %10 = arith.remui %8, %c4 : index
        %11 = xegpu.load_nd %2[%9, %10] : !xegpu.tensor_desc<2x2xf32> -> vector<2x2xf32>
        %cst = arith.constant dense<0.000000e+00> : vector<2xf32>
        %12 = vector.multi_reduction <add>, %11, %cst [0] : vector<2x2xf32> to vector<2xf32>
        %13 = vector.shape_cast %12 : vector<2xf32> to vector<1x2xf32>
        %alloca = memref.alloca() : memref<32xi8, 3>
        %14 = xegpu.create_mem_desc %alloca : memref<32xi8, 3> -> !xegpu.mem_desc<2x4xf32>
        %15 = arith.remui %6, %c2 : index
        xegpu.store_matrix %13, %14[%15, %10] : vector<1x2xf32>, !xegpu.mem_desc<2x4xf32>, index, index
        gpu.barrier
        %16 = arith.remui %7, %c2 : index
        %17 = xegpu.load_matrix %14[%16, %10] : !xegpu.mem_desc<2x4xf32>, index, index -> vector<2x2xf32>
        %18 = vector.multi_reduction <add>, %17, %cst [0] : vector<2x2xf32> to vector<2xf32>
        %19 = arith.addf %18, %cst : vector<2xf32>
        %20 = xegpu.create_nd_tdesc %arg2 : memref<4xf32> -> !xegpu.tensor_desc<2xf32>
        xegpu.store_nd %19, %20[%10] : vector<2xf32>, !xegpu.tensor_desc<2xf32>
      }
      gpu.return
    }
  }
}

