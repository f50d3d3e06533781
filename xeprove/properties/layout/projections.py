"""Splits a level's tiles into parts that do not depend on one another."""

from typing import NamedTuple

from xeprove.properties.layout.starts import Starts
from xeprove.rules.lang.rounds import Piece
from xeprove.smt.logic import Bool
from xeprove.smt.nonlinear.case_split import linked
from xeprove.smt.nonlinear.normalise import Box
from xeprove.smt.nonlinear.tactic import refined
from xeprove.smt.rewrite import variables
from xeprove.smt.solver import Prover
from xeprove.smt.terms import Term
from xeprove.xegpu.layout import Sizes


class TileFamily(NamedTuple):
    """A tile start for each setting of the digits where `present` holds."""

    box: Box
    start: Sizes
    present: Bool = True


class Projection(NamedTuple):
    """The tiles of a level, seen along some of its dimensions, which may be none."""

    dims: tuple[int, ...]
    families: tuple[TileFamily, ...]
    tile: Sizes
    shape: Sizes

    @property
    def plain(self) -> TileFamily | None:
        """The only family, if it is present throughout its box."""
        return self.families[0] if len(self.families) == 1 and self.families[0].present is True else None


def projections(prover: Prover, starts: Starts, pieces: list[Piece]) -> list[Projection]:
    """Tilings whose product is the level's: a tile is one choice from each.

    A digit that no coordinate mentions makes a projection with no dimensions. It only multiplies copies.
    """
    level = starts.level
    families = []
    for piece in pieces:
        box, present = starts.domain(piece)
        box, (present, *start) = refined(prover, box, [present, *piece.value])
        families.append(TileFamily(box, tuple(start), present))
    whole = Projection(tuple(range(len(level.shape))), tuple(families), level.tile, level.shape)
    if (family := whole.plain) is None:
        return [whole]

    # Each dimension is tied to the digits of its coordinate.
    ties: list[list[int | Term]] = [
        [dim, *(each for each in variables(x) if each in family.box)] for dim, x in enumerate(family.start)
    ]
    ties += [[each] for each in family.box]
    parts = []
    for members in linked(ties):
        dims = tuple(sorted(each for each in members if isinstance(each, int)))
        starts_at, tile, shape = (
            tuple(each[dim] for dim in dims) for each in (family.start, level.tile, level.shape)
        )
        box = {each: bound for each, bound in family.box.items() if each in members}
        parts.append(Projection(dims, (TileFamily(box, starts_at),), tile, shape))
    return parts
