"""Matches an access of the output with the access of the input that it is a part of."""

from collections.abc import Iterable, Iterator, Sequence

from xeprove.semantics.effects import Access
from xeprove.semantics.values import Who
from xeprove.smt.logic import Bool, and_, any_of, eq
from xeprove.smt.terms import Int
from xeprove.validation.hints.tiles import ByCoordinates, Placement, Tile, identity, likely_tiles
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import Judge, any_index, touch
from xeprove.xegpu.indices import Shape, inside

# How many guesses of a placement are put to Z3.
MAX_QUERIES = 12

Group = list[tuple[Access, Placement]]


class Matcher:
    def __init__(self, pair: Pair, judge: Judge, who: Who) -> None:
        self.pair = pair
        self.judge = judge
        self.who = who
        self._tiles: dict[tuple[Access, Shape], list[Tile]] = {}

    def matches(self, part: Access, wholes: Iterable[Access]) -> Iterator[tuple[Access, Placement]]:
        """Each way to see every cell that `part` touches as a cell that one of `wholes` touches."""
        index = any_index("j", part.footprint.shape)
        active, cell = touch(part, self.who, index)

        def guesses() -> Iterator[tuple[Access, Placement, Bool]]:
            # Addresses that are the same term need little of Z3, so those come first.
            later = []
            for whole in wholes:
                for placement in self._placements(whole, part):
                    place = placement.place(self.who, index)
                    if (
                        len(place) == len(whole.footprint.shape)
                        and (fits := inside(place, whole.footprint.shape)) is not False
                    ):
                        old_active, old_cell = touch(whole, self.pair.before.who(self.who), place)
                        guess = whole, placement, and_(fits, old_active, eq(cell.address, old_cell.address))
                        if cell.address == old_cell.address:
                            yield guess
                        elif guess[2] is not False:
                            later.append(guess)
            yield from later[:MAX_QUERIES]

        for whole, placement, claim in guesses():
            if self.judge.holds(claim, active):
                tiles = self._tiles.get((whole, part.footprint.shape), [])
                if isinstance(placement, Tile) and placement in tiles:
                    # A pass emits tiles in order, so the next access is likeliest to be the next tile.
                    cut = tiles.index(placement) + 1
                    self._tiles[whole, part.footprint.shape] = tiles[cut:] + tiles[:cut]
                yield whole, placement

    def _placements(self, whole: Access, part: Access) -> Iterator[Placement]:
        a, b = whole.footprint, part.footprint
        if a.find and b.find:
            if a.shape == b.shape:
                yield identity(a.shape)
            yield ByCoordinates(self.pair.before, a, b)
        if (whole, b.shape) not in self._tiles:
            near = (*whole.op.operands, *whole.op.results)
            self._tiles[whole, b.shape] = likely_tiles(self.pair, whole.op, near, a.shape, b.shape)
        yield from self._tiles[whole, b.shape]

    def cover(self, store: Access, group: Group) -> Bool:
        """Prove that the group writes every cell that the store does. Gives when the store writes any."""
        # forall id, x.  the store writes at x  =>  exists part, id', j.  it writes the same address at j
        after = self.pair.after
        index = any_index("x", store.footprint.shape)
        active, cell = touch(store, self.pair.before.who(self.who), index)
        subgroups: Sequence[Int] = range(after.subgroups) if self.pair.splits else [self.who.subgroup]
        is_lane_split = after.per_lane and not self.pair.before.per_lane

        def writers(part: Access, placement: Placement, subgroup: Int) -> Iterator[Bool]:
            guess = placement.locate(Who(subgroup, 0), index)[0] if is_lane_split else self.who.lane
            for lane in range(after.lanes) if guess is None else [guess]:
                who = Who(subgroup, lane)
                local = placement.locate(who, index)[1]
                if len(local) != len(part.footprint.shape):
                    continue
                if (
                    fits := inside((lane, *local), (max(after.lanes, 1), *part.footprint.shape))
                ) is not False:
                    new_active, new_cell = touch(part, who, local)
                    yield and_(fits, new_active is active or new_active, eq(new_cell.address, cell.address))

        covered = any_of(
            writer for each in group for subgroup in subgroups for writer in writers(*each, subgroup)
        )
        self.judge.demand(
            covered, active, store.op, "every cell that it writes is written", (store.buffer, cell.address)
        )
        return active
