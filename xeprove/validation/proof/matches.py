"""Matches an access of the target with the access of the source that it is a part of."""

from collections.abc import Iterable, Iterator, Sequence

from xeprove.semantics.effects import Access
from xeprove.semantics.values import Thread
from xeprove.smt.logic import Bool, and_, any_of, implies
from xeprove.smt.terms import Int
from xeprove.validation.hints.tiles import ByCoordinates, TilePlacement, likely_tiles
from xeprove.validation.pair import Pair
from xeprove.validation.proof.obligations import Fact, ObligationChecker, access_fact, any_index
from xeprove.validation.tiles import Tile, identity
from xeprove.xegpu.indices import Index, Shape, inside

# How many guesses of a placement are put to Z3.
MAX_QUERIES = 12

Group = list[tuple[Access, TilePlacement]]


class Matcher:
    def __init__(self, pair: Pair, checker: ObligationChecker) -> None:
        self.pair = pair
        self.checker = checker
        self.thread = pair.any_thread
        self.owner = pair.source.thread(self.thread)
        self._tiles: dict[tuple[Access, Shape], list[Tile]] = {}

    def matches(self, part: Access, wholes: Iterable[Access]) -> Iterator[tuple[Access, TilePlacement]]:
        """Each way to see every cell that `part` touches as a cell that one of `wholes` touches."""
        index = any_index("j", part.footprint.shape)
        is_active, cell = part.touch(self.thread, index)

        def guesses() -> Iterator[tuple[Access, TilePlacement, Index, Bool]]:
            # Addresses that are the same term need little of Z3, so those come first.
            later = []
            for whole in wholes:
                for placement in self._placements(whole, part):
                    place = placement.place(self.thread, index)
                    if (fits := _fits(place, whole.footprint.shape)) is not False:
                        was_active, old = whole.touch(self.owner, place)
                        is_same = self.checker.same_address(cell.address, old.address, is_active)
                        guess = whole, placement, place, and_(fits, was_active, is_same)
                        if is_same is True:
                            yield guess
                        elif guess[3] is not False:
                            later.append(guess)
            yield from later[:MAX_QUERIES]

        for whole, placement, place, claim in guesses():
            if self.checker.holds(claim, is_active, [self.fact(whole, place)]):
                tiles = self._tiles.get((whole, part.footprint.shape), [])
                if isinstance(placement, Tile) and placement in tiles:
                    # A pass emits tiles in order, so the next access is likeliest to be the next tile.
                    cut = tiles.index(placement) + 1
                    self._tiles[whole, part.footprint.shape] = tiles[cut:] + tiles[:cut]
                yield whole, placement

    def fact(self, whole: Access, place: Index) -> Fact:
        """That the source's access is defined at a place, if it has that place."""
        fact = access_fact(whole, self.owner, place)
        return fact._replace(formula=implies(_fits(place, whole.footprint.shape), fact.formula))

    def _placements(self, whole: Access, part: Access) -> Iterator[TilePlacement]:
        a, b = whole.footprint, part.footprint
        if a.shape == b.shape:
            yield identity(a.shape)
        if a.find and b.find:
            yield ByCoordinates(self.pair.source, a, b)
        if (whole, b.shape) not in self._tiles:
            near = (*whole.op.operands, *whole.op.results)
            tiles = likely_tiles(self.pair, whole.op, near, a.shape, b.shape)
            self._tiles[whole, b.shape] = [
                tile for tile in tiles if a.shape != b.shape or tile != identity(a.shape)
            ]
        yield from self._tiles[whole, b.shape]
        if a.find and not b.find:
            yield ByCoordinates(self.pair.source, a, b)

    def cover(self, store: Access, group: Group) -> Bool:
        """Prove that the group writes every cell that the store does. Gives when the store writes any."""
        # forall id, x.  the store writes at x  =>  exists part, id', j.  it writes the same address at j
        pair, launch = self.pair, self.pair.launch
        index = any_index("x", store.footprint.shape)
        is_active, cell = store.touch(self.owner, index)
        subgroups: Sequence[Int] = [self.thread.subgroup]
        if pair.splits:
            subgroups = [0, self.thread.subgroup] if launch.is_open else range(launch.subgroups)
        is_lane_split = pair.target.per_lane and not pair.source.per_lane

        def writers(part: Access, placement: TilePlacement, subgroup: Int) -> Iterator[Bool]:
            guess = placement.locate(Thread(subgroup, 0), index)[0] if is_lane_split else self.thread.lane
            for lane in range(launch.lanes) if guess is None else [guess]:
                thread = Thread(subgroup, lane)
                local = placement.locate(thread, index)[1]
                if (fits := _fits((lane, *local), (launch.lanes, *part.footprint.shape))) is not False:
                    is_written, new = part.touch(thread, local)
                    is_same = self.checker.same_address(new.address, cell.address, is_active)
                    yield and_(fits, is_written is is_active or is_written, is_same)

        covered = any_of(
            writer for each in group for subgroup in subgroups for writer in writers(*each, subgroup)
        )
        known = [access_fact(store, self.owner, index)]
        claim = "every cell that it writes is written"
        self.checker.demand(covered, is_active, store.op, claim, (store.buffer, cell.address), known)
        return is_active


def _fits(index: Index, shape: Shape) -> Bool:
    return len(index) == len(shape) and inside(index, shape)
