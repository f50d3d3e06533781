"""Schema fragments that the kinds share. A `title` completes the sentence "... must be"."""

from collections.abc import Iterable
from typing import Any

from xeprove.xegpu.layout import MAX_RANK, SIZE_FIELDS

Schema = dict[str, Any]


def mapping(keys: dict[str, Any], required: Iterable[str] = (), title: str = "a mapping") -> Schema:
    return {
        "type": "object",
        "title": title,
        "properties": keys,
        "required": list(required),
        "additionalProperties": False,
    }


def one_or_more(item: Schema, title: str, most: int = 64) -> Schema:
    """A list, where a lone item may stand for a list of one."""
    return {**item, "type": ["array", *item["type"]], "title": title, "items": item, "maxItems": most}


BOOLEAN: Schema = {"type": "boolean", "title": "true or false"}
INTEGER: Schema = {
    "type": ["integer", "string"],
    "pattern": r"^\s*[-+]?[0-9]{1,70}\s*$",
    "title": "an integer",
}
INTEGERS: Schema = {"$ref": "#/$defs/integers"}
SIZE: Schema = {"type": ["integer", "string"], "title": "an integer, or an expression over the params"}
SIZES: Schema = {"$ref": "#/$defs/sizes"}
LAYOUT: Schema = {"$ref": "#/$defs/layout"}

DEFINITIONS = {
    "integers": one_or_more(INTEGER, "a list of integers", MAX_RANK),
    "sizes": one_or_more(SIZE, "a list of sizes such as [8, 16], or 8x16", MAX_RANK),
    "layout": {
        **mapping(
            {**dict.fromkeys(SIZE_FIELDS, SIZES), "order": INTEGERS, "slice": LAYOUT, "dims": INTEGERS}
        ),
        "type": ["object", "string"],
        "title": "a mapping such as {sg_layout: [2, 4], sg_data: [8, 8]}, or an attribute in quotes",
    },
}
