# The bugs of findings.md. The descriptions are model-labelled.
# Where a bug has two files, the first is written for main and the second for LLVM 22.
- pass: workgroup
  class: miscompile
  bug: A transpose turns each tile, but not the list of rounds.
  files:
  - findings/transpose-tile-order.mlir
  - findings/transpose-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: A broadcast along the last dimension repeats its source's tiles in a cycle, which suits only rounds along the first.
  files:
  - findings/broadcast-tile-order.mlir
- pass: workgroup
  class: miscompile
  bug: A `shape_cast` that splits a dimension gets a source layout under which other subgroups hold the elements.
  files:
  - findings/shape-cast-split.mlir
- pass: workgroup
  class: miscompile
  bug: '`dpas` with two rounds along K never sums them.'
  files:
  - findings/dpas-rounds-along-k.mlir
  - findings/dpas-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: '`multi_reduction` gives every round the accumulator of the first.'
  files:
  - findings/reduction-result-rounds.mlir
  - findings/reduction-accumulator.mlir
- pass: workgroup
  class: miscompile
  bug: A reduction along a dimension with several rounds never combines them.
  files:
  - findings/reduction-own-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: A reduction across subgroups puts only the first round in shared memory.
  files:
  - findings/reduction-shared-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: A reduction across subgroups adds each copy of a tile that several of them hold.
  files:
  - findings/reduction-counts-copies.mlir
- pass: workgroup
  class: miscompile
  bug: A reduction across subgroups lays out its partial results in the default order, whatever `order` says.
  files:
  - findings/reduction-order.mlir
- pass: workgroup
  class: miscompile
  bug: Under `sg_id_range`, a reduction or a `convert_layout` gets a barrier that the other subgroups never reach.
  files:
  - findings/barrier-in-range.mlir
- pass: workgroup
  class: miscompile
  bug: A `convert_layout` between two slices of one layout is dropped, although their owners differ.
  files:
  - findings/conversion-between-slices.mlir
- pass: workgroup
  class: miscompile
  bug: An op on a constant is folded and loses its layout, so each subgroup stores the whole value at its own offset.
  files:
  - findings/conversion-of-folded-constant.mlir
  - findings/folded-constant.mlir
- pass: workgroup
  class: miscompile
  bug: A constant of shape 1xN that is no splat takes its offset from the unit dimension, so every subgroup gets the first tile.
  files:
  - findings/constant-with-unit-dim.mlir
- pass: workgroup
  class: miscompile
  bug: '`load_nd` loses its `transpose`.'
  files:
  - findings/load-loses-transpose.mlir
  - findings/transposed-load.mlir
- pass: workgroup
  class: miscompile
  bug: Under `sg_id_range`, `vector.step` does not subtract the first id.
  files:
  - findings/step-under-range.mlir
  - findings/step-in-range.mlir
- pass: workgroup
  class: miscompile
  bug: Under `sg_id_range`, a mask does not subtract the first id.
  files:
  - findings/mask-under-range.mlir
  - findings/mask-in-range.mlir
- pass: workgroup
  class: miscompile
  bug: Subgroups that hold copies of a tile each update it in place. Assumes that subgroups are unordered.
  files:
  - findings/copies-update-in-place.mlir
  - findings/update-in-place.mlir
- pass: workgroup
  class: miscompile
  bug: A reduction by `and` starts from 1, and not from all ones.
  files:
  - findings/reduction-by-and.mlir
- pass: workgroup
  class: miscompile
  bug: In a loop, a `convert_layout` has one barrier, so the next iteration overwrites shared memory that another subgroup still reads. Assumes that subgroups are unordered.
  files:
  - findings/conversion-in-loop.mlir
- pass: workgroup
  class: miscompile
  bug: In a loop, a reduction across subgroups overwrites partial results that another subgroup still reads. Assumes that subgroups are unordered.
  files:
  - findings/reduction-in-loop.mlir
- pass: workgroup
  class: miscompile
  bug: An op that the pass has no pattern for, such as `vector.extract`, is left whole, and is given one subgroup's tiles in place of the whole value.
  files:
  - findings/op-left-whole.mlir
- pass: propagation, workgroup
  class: miscompile
  bug: A transpose under a sliced layout permutes the dimensions of the slice's parent, and not those that the slice keeps.
  files:
  - findings/transpose-under-slice.mlir
- pass: propagation, workgroup
  class: miscompile
  bug: A `shape_cast` that drops a unit dimension gets a source layout under which other subgroups hold the elements, if the last dimension wraps around.
  files:
  - findings/shape-cast-drops-copies.mlir
- pass: workgroup
  class: miscompile
  bug: In a loop with one barrier, a subgroup overwrites shared memory that another still reads. Assumes that subgroups are unordered.
  files:
  - findings/exchange-in-loop.mlir
  - ../tests/validation/data/miscompiled/exchange-with-one-barrier.mlir
- pass: blocking
  class: miscompile
  bug: The tiles of a transposed load are put back in their untransposed places.
  files:
  - findings/blocking-transposed-offsets.mlir
  - findings/blocking-transposed-load.mlir
- pass: lanes
  class: miscompile
  bug: A reduction with `lane_data` above 1 shuffles over as many lanes as there are elements, more than the subgroup has.
  files:
  - findings/lane-reduction-width.mlir
- pass: lanes
  class: miscompile
  bug: A matrix op takes a lane's rounds as one contiguous access.
  files:
  - findings/lane-matrix-first-round.mlir
  - findings/lane-matrix-rounds.mlir
- pass: propagation, lanes
  class: miscompile
  bug: A row reduction that is stored to shared memory gives its block load lanes along the rows, which the load does not follow.
  files:
  - findings/lane-row-reduction.mlir
- pass: lanes
  class: miscompile
  bug: A reduction of rank 3 along a unit dimension computes only the first of a lane's results.
  files:
  - findings/lane-reduction-unit-dim.mlir
- pass: lanes
  class: miscompile
  bug: With lanes in two dimensions, a reduction shuffles among neighbouring lanes, whichever dimension it reduces.
  files:
  - findings/lane-reduction-two-dims.mlir
- pass: lanes
  class: miscompile
  bug: A reduction across lanes whose result a `shape_cast` gives a unit dimension gets no shuffles.
  files:
  - findings/lane-reduction-before-cast.mlir
- pass: lanes
  class: miscompile
  bug: A `convert_layout` between slices whose parents differ in `order` is dropped.
  files:
  - findings/lane-conversion-between-slices.mlir
- pass: propagation, lanes
  class: miscompile
  bug: A conversion between layouts of 8 lanes becomes a `lane_shuffle`, which moves data among all 16.
  files:
  - findings/lane-conversion-few-lanes.mlir
- pass: lanes
  class: miscompile
  bug: A transposed load whose result has lanes along its rows gives each lane a row of the source, and not a column.
  files:
  - findings/lane-transposed-load.mlir
- pass: canonicalize
  class: miscompile
  bug: A `from_elements` of extracts at run-time positions is folded as if they were fixed, so every lane gets the same part of a constant.
  files:
  - findings/fold-dynamic-extracts.mlir
- pass: peephole
  class: miscompile
  bug: A negative column offset of a narrow type is halved as an unsigned number, so the whole block reads as padding.
  files:
  - findings/peephole-negative-offset.mlir
- pass: linearization, blocking
  class: miscompile
  bug: An `extract_strided_slice` that starts before an inserted slice and overlaps it is folded to an earlier insertion, so the slice is lost.
  files:
  - findings/linearize-inserted-slice.mlir
- pass: memref fold
  class: miscompile
  bug: A 2-D `vector.load` takes its rows from a dimension that a subview dropped.
  files:
  - findings/fold-load-dropped-dim.mlir
  - findings/fold-dropped-dim.mlir
- pass: memref fold
  class: miscompile
  bug: A `transfer_read` down a column loses the row step of a subview.
  files:
  - findings/fold-permuted-step.mlir
- pass: memref fold
  class: miscompile
  bug: With dynamic strides, a subview is taken to drop the wrong unit dimension, so an index moves to another dimension.
  files:
  - ../tests/validation/data/fold-wrong-unit-dim.mlir
- pass: from vector
  class: miscompile
  bug: A gather from shared memory becomes a load from global memory.
  files:
  - findings/gather-from-shared-memory.mlir
- pass: from vector
  class: miscompile
  bug: A `transfer_read` of rank 3 gets its strides by the inverse of its permutation.
  files:
  - findings/read-permutation-inverted.mlir
- pass: from vector
  class: miscompile
  bug: A `transfer_write` to shared memory loses its permutation.
  files:
  - findings/write-loses-permutation.mlir
- pass: from vector
  class: miscompile
  bug: A `transfer_read` that pads with -0.0 becomes a block load, which pads with +0.0.
  files:
  - findings/padding-negative-zero.mlir
- pass: from vector
  class: miscompile
  bug: A `vector.load` from a memref in `#gpu.address_space<workgroup>` gets a descriptor of global memory.
  files:
  - findings/load-from-shared-memory.mlir
- pass: to XeVM
  class: miscompile
  bug: A gather with several offsets in a lane uses only the first, and reads on from there.
  files:
  - findings/xevm-gather-offsets.mlir
- pass: to XeVM
  class: miscompile
  bug: A gather ignores the stride of its memref.
  files:
  - findings/xevm-gather-stride.mlir
- pass: to XeVM
  class: miscompile
  bug: A `load_matrix` of several rows reads consecutive elements.
  files:
  - findings/xevm-matrix-rows.mlir
- pass: to XeVM
  class: miscompile
  bug: A matrix of rank 3 is not laid out row by row. Assumes that it should be.
  files:
  - findings/xevm-matrix-rank-3.mlir
- pass: to XeVM
  class: miscompile
  bug: The offset of a memref of 4-bit elements is multiplied by 0 bytes.
  files:
  - findings/xevm-4-bit-offset.mlir
- pass: to XeVM
  class: miscompile
  bug: The planes of a descriptor of rank 3 are stacked, so rows past the end read the next plane and not zeros.
  files:
  - findings/xevm-stacked-planes.mlir
- pass: to XeVM
  class: miscompile
  bug: A run-time plane stride is rounded down to whole rows.
  files:
  - findings/xevm-plane-stride.mlir
- pass: to XeVM
  class: miscompile
  bug: A 1-D block load loses its boundary check.
  files:
  - findings/xevm-row-bounds.mlir
- pass: to XeVM
  class: miscompile
  bug: A block offset of 2^32 is truncated to 0, so the load reads data in place of padding.
  files:
  - findings/xevm-offset-past-32-bits.mlir
- pass: to XeVM
  class: accepted
  bug: A block access has a last stride other than 1, which is ignored.
  files:
  - findings/accepted/xevm-strided-columns.mlir
- pass: lanes
  class: accepted
  bug: A block op has a lane layout that no block instruction has.
  files:
  - findings/accepted/lane-store-columns.mlir
  - findings/accepted/lane-block-layout.mlir
- pass: lanes
  class: accepted
  bug: A block op has a `lane_data` that no block instruction has.
  files:
  - findings/accepted/lane-block-data.mlir
- pass: lanes
  class: accepted
  bug: A block op has several planes.
  files:
  - findings/accepted/lane-block-planes.mlir
- pass: lanes
  class: accepted
  bug: The layouts of a `shape_cast` give an element to different lanes.
  files:
  - findings/accepted/lane-shape-cast-owners.mlir
- pass: workgroup
  class: accepted
  bug: A descriptor's layout is not that of its access.
  files:
  - findings/accepted/descriptor-layout.mlir
- pass: workgroup
  class: accepted
  bug: The layouts of a reduction give an element to different subgroups.
  files:
  - findings/accepted/reduction-owners.mlir
- pass: workgroup
  class: accepted
  bug: The layouts of a transpose give an element to different subgroups.
  files:
  - findings/accepted/transpose-owners.mlir
- pass: workgroup
  class: miscompile
  bug: A splat constant gives one value where the layout has several rounds, so only the first is stored.
  files:
  - findings/splat-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: A broadcast loses the rounds along the new dimension.
  files:
  - findings/broadcast-rounds.mlir
- pass: workgroup
  class: miscompile
  bug: A block op with no offsets anywhere gets none for its subgroup. Assumes that absent offsets are 0.
  files:
  - findings/no-offsets.mlir
- pass: lanes
  class: miscompile
  bug: A mask gives lane l elements 2l and 2l + 1, where the layout gives it l and l + 16.
  files:
  - findings/lane-mask-rounds.mlir
- pass: lanes
  class: miscompile
  bug: A mask splits the lane id wrongly over a grid of rank 3, such as [2, 1, 8].
  files:
  - findings/lane-mask-rank-3.mlir
- pass: lanes
  class: miscompile
  bug: A mask splits the lane id row-major, whatever `order` says.
  files:
  - ../tests/validation/data/miscompiled/lane-mask-order.mlir
- pass: lanes
  class: miscompile
  bug: In a block op, a dynamic offset after a static one is replaced by the static one.
  files:
  - findings/lane-mixed-offsets.mlir
- pass: propagation, lanes
  class: miscompile
  bug: A gather with chunks gets the layout of its user, so its value arrives transposed.
  files:
  - findings/gather-transposed.mlir
- pass: propagation, lanes
  class: miscompile
  bug: A 16x1 column that is broadcast along its rows leaves each lane with one element, where it needs all 16.
  files:
  - findings/column-broadcast.mlir
- pass: memref fold
  class: miscompile
  bug: A 2-D `vector.load` loses the row step of a subview.
  files:
  - findings/fold-row-step.mlir
- pass: memref fold
  class: miscompile
  bug: A 2-D `vector.load` takes the wrong rows through `expand_shape`.
  files:
  - findings/fold-expand.mlir
- pass: memref fold
  class: miscompile
  bug: A 2-D `vector.load` takes the wrong rows through `collapse_shape`.
  files:
  - findings/fold-collapse.mlir
- pass: memref fold
  class: miscompile
  bug: A 2-D `transfer_read` takes the wrong rows through `expand_shape`.
  files:
  - ../tests/validation/data/miscompiled/fold-read-expand.mlir
- pass: memref fold
  class: miscompile
  bug: A `transfer_read` through `expand_shape` reads live data in place of its padding.
  files:
  - ../tests/validation/data/miscompiled/fold-read-expand-padding.mlir
- pass: XeGPU fold
  class: miscompile
  bug: A descriptor loses a subview's bounds, so padding becomes live data.
  files:
  - findings/descriptor-fold-bounds.mlir
- pass: XeGPU fold
  class: miscompile
  bug: A descriptor takes its rows from a dimension that a subview dropped.
  files:
  - findings/descriptor-fold-dropped-dim.mlir
- pass: workgroup
  class: accepted
  bug: '`sg_data` does not divide the shape, and a tile runs past its end.'
  files:
  - findings/accepted/uneven-layout.mlir
- pass: workgroup
  class: accepted
  bug: A matrix op has an `sg_data` that does not divide its shape.
  files:
  - ../tests/validation/data/miscompiled/matrix-overrun.mlir
- pass: workgroup
  class: accepted
  bug: '`sg_data` is larger than the shape.'
  files:
  - findings/accepted/tile-exceeds-shape.mlir
- pass: workgroup
  class: accepted
  bug: A layout splits a chunk, and the offsets are not advanced.
  files:
  - findings/accepted/split-chunk.mlir
- pass: workgroup
  class: accepted
  bug: The layouts of a `shape_cast` give an element to different subgroups.
  files:
  - findings/accepted/shape-cast-owners.mlir
- pass: workgroup
  class: accepted
  bug: A rank-3 transpose is accepted with the wrong `order`, and refused with the right one.
  files:
  - ../tests/validation/data/miscompiled/transpose-3d-order.mlir
- pass: workgroup
  class: accepted
  bug: With offsets on both the descriptor and the access, the subgroup's offset is added twice.
  files:
  - findings/accepted/offsets-twice.mlir
- pass: lanes
  class: accepted
  bug: The layouts of a transpose give an element to different lanes.
  files:
  - findings/accepted/lane-transpose-owners.mlir
- pass: memref fold
  class: accepted
  bug: A masked access through a subview of step 2 loses the step.
  files:
  - findings/accepted/masked-stride.mlir
- pass: workgroup
  class: crash
  bug: '`dpas` with an accumulator and two rounds along K.'
  files:
  - findings/crashes/dpas-accumulator-rounds.mlir
  - findings/crashes/dpas-accumulator.mlir
- pass: workgroup
  class: crash
  bug: A gather under a layout that does not divide its shape.
  files:
  - findings/crashes/uneven-gather.mlir
- pass: workgroup
  class: crash
  bug: A non-splat constant whose tile is larger than its shape.
  files:
  - findings/crashes/constant-exceeds-shape.mlir
- pass: blocking
  class: crash
  bug: A gather whose `inst_data` does not divide its shape.
  files:
  - findings/crashes/blocking-uneven-gather.mlir
- pass: blocking
  class: crash
  bug: A transposed load of a tile that is not square.
  files:
  - findings/crashes/blocking-oblong-transpose.mlir
- pass: blocking
  class: crash
  bug: '`update_nd_offset` on a descriptor that is one tile with a unit dim.'
  files:
  - findings/crashes/blocking-update-offset.mlir
- pass: lanes
  class: crash
  bug: Under a sliced layout, a matrix op loses the operands of its offsets, and printing it crashes.
  files:
  - findings/crashes/lane-matrix-slice.mlir
- pass: propagation, lanes
  class: crash
  bug: A block load with fewer elements than lanes divides by zero.
  files:
  - findings/crashes/lane-small-block.mlir
- pass: workgroup
  class: refusal
  bug: An op on a constant is folded and loses its layout, and the output does not verify.
  files:
  - findings/refusals/folded-constant.mlir
- pass: workgroup
  class: refusal
  bug: An all-true `constant_mask` is folded and loses its layout, so its gather is not legalized.
  files:
  - findings/refusals/full-mask.mlir
- pass: workgroup
  class: refusal
  bug: A constant of rank 3 that is not a splat.
  files:
  - findings/refusals/constant-rank-3.mlir
- pass: workgroup
  class: refusal
  bug: A transpose whose layouts leave `order` unwritten.
  files:
  - findings/refusals/transpose-default-order.mlir
- pass: workgroup
  class: refusal
  bug: A broadcast that stretches a dimension over which subgroups wrap around.
  files:
  - findings/refusals/broadcast-wrap-around.mlir
- pass: workgroup
  class: refusal
  bug: A reduction along a dimension that subgroups split.
  files:
  - findings/refusals/reduction-across-subgroups.mlir
- pass: workgroup
  class: refusal
  bug: A `convert_layout` that changes `sg_data`.
  files:
  - findings/refusals/convert-layout.mlir
- pass: blocking
  class: refusal
  bug: Tiles of one element become vectors of rank 0, which do not verify.
  files:
  - findings/refusals/blocking-unit-tile.mlir
- pass: blocking
  class: refusal
  bug: A broadcast from a tile with a unit dim.
  files:
  - findings/refusals/blocking-broadcast.mlir
- pass: lanes
  class: refusal
  bug: '`extract_strided_slice` with lanes in two dimensions.'
  files:
  - findings/refusals/lane-slice.mlir
- pass: lanes
  class: refusal
  bug: A store with chunks and `lane_data` above 1.
  files:
  - findings/refusals/lane-chunk-data.mlir
- pass: propagation, lanes
  class: refusal
  bug: '`vector.reduction` gets no layout.'
  files:
  - findings/refusals/propagation-reduction.mlir
- pass: propagation, lanes
  class: refusal
  bug: A `shape_cast` from rank 2 to rank 1 gets no layout.
  files:
  - findings/refusals/propagation-shape-cast.mlir
- pass: propagation, lanes
  class: refusal
  bug: A broadcast fails with no message.
  files:
  - findings/refusals/propagation-no-message.mlir
- pass: memref fold
  class: refusal
  bug: A 2-D access is folded into a memref of rank 1.
  files:
  - findings/refusals/fold-rank.mlir
- pass: workgroup
  class: crash
  bug: A loop that carries two values, each with several rounds.
  files:
  - findings/crashes/loop-of-two-values.mlir
- pass: workgroup
  class: crash
  bug: A reduction of rank 3 across subgroups, along its first dimension.
  files:
  - findings/crashes/reduction-rank-3.mlir
- pass: blocking
  class: crash
  bug: A `dpas_mx` with no scales and two tiles along K.
  files:
  - findings/crashes/blocking-scaled-dpas.mlir
- pass: propagation
  class: crash
  bug: A `shape_cast` that splits a dimension under a sliced layout stops with a fatal error.
  files:
  - findings/crashes/propagation-split-dim.mlir
