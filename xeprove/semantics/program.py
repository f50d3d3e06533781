"""A function together with how it is launched."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from xeprove.ir.core import Op, Type, Value
from xeprove.semantics.memory import Buffer, Footprint
from xeprove.semantics.values import Thread
from xeprove.xegpu.indices import Index, Shape

MAX_GRID = 2**32 - 1


@dataclass(frozen=True)
class Launch:
    """Both programs of a pair are launched alike."""

    subgroups: int
    lanes: int
    # Nothing fixes the number of subgroups, so it is any number up to `subgroups`.
    is_open: bool = False
    block_size: tuple[int, ...] | None = None
    # The least and the greatest number of workgroups along each axis.
    grid: tuple[tuple[int, int], ...] = ((1, MAX_GRID),) * 3


@dataclass
class MemoryMap:
    """What a first run of both programs, on unknowns, has found out about their use of memory."""

    # The buffer that each op's raw pointer points into.
    pointees: dict[Op, Buffer] = field(default_factory=dict)
    # For each buffer: the type under which it is declared or else first accessed, and a width that
    # divides the width and the address of every access.
    kinds: dict[Buffer, Type] = field(default_factory=dict)
    cell_bits: dict[Buffer, int] = field(default_factory=dict)
    # For each op of the source: the positions of those of its limits that an input can keep or break.
    limited: dict[Op, set[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """Where each thread's part of a value lies in the whole."""

    place: Callable[[Thread, Index], Index]
    # The way back, for a thread that asks: the threads that may hold an element, each with its index.
    owners: Callable[[Thread, Index], list[tuple[Thread, Index]]]
    # Whether the layouts of the source allow another answer too.
    is_guess: bool = False


@dataclass(frozen=True, kw_only=True)
class Program:
    function: Op
    # The names of its arguments.
    names: tuple[str, ...]
    launch: Launch
    is_source: bool = False
    # Whether subgroups, or lanes, can behave differently. If not, one stands for all.
    per_subgroup: bool = False
    per_lane: bool = False
    memory: MemoryMap = field(default_factory=MemoryMap)
    # The name of each op's allocation. Allocations with one name in the two programs correspond.
    allocations: Mapping[Op, str] = field(default_factory=dict)
    # The names of the ops of the other program of the pair.
    other_op_names: frozenset[str] = frozenset()
    # In a function with no effects: the values that count as stored, each with where it goes.
    # Prefetches then count as stores too.
    observed: Mapping[Value, Footprint] | None = None
    # For each cast that a pass has left between a whole value and its parts: where each part lies.
    parts: Mapping[Op, tuple[Part, ...]] = field(default_factory=dict)
    # The positions of the arguments that the source gives its warp regions as the lane's id.
    lane_arguments: frozenset[int] = frozenset()
    # For accesses to a matrix whose order in memory cannot be observed: the strides to run them with.
    matrix_strides: Mapping[Op, Shape] = field(default_factory=dict)
    # Whether a warp region distributes a value in row-major blocks, whatever its layout says.
    distributes_blocks: bool = False
    # Whether a rank-reducing subview with no static outer stride keeps its first unit dimensions.
    # It is None if the release is not known.
    drops_by_position: bool | None = None

    def thread(self, thread: Thread) -> Thread:
        """The thread that stands for the given one."""
        return Thread(thread.subgroup if self.per_subgroup else 0, thread.lane if self.per_lane else 0)
