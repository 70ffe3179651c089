"""For each level, a sheet and a tileset of its ground; and one of the scenery that stands on any."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

from drawing import AMBER, CHESTNUT, CREAM, DEEP, INK, LIME, MAUVE, PLUM, REED, ROSE, TEAL
from drawing import at, blend, box, disc, fill, oval, path, pill, save_sheet, shade, stroke, two_tone, within, write
from plants import bush, flower, reeds, toadstool, tuft, willow

CELL = 64
# A tile is taller than its cell, so that grass can stand on it.
HEADROOM = 16
WOOD = blend(CHESTNUT, AMBER, 0.4)


@dataclass
class Ground:
    core: str
    rim: str
    turf: str
    crest: str
    has_bricks: bool = False


def terrain_marks() -> list[str]:
    """The 47 ways in which a cell can join its neighbours, each as three rows of three."""
    corners = {0: (1, 3), 2: (1, 5), 6: (3, 7), 8: (5, 7)}
    return [
        "".join(marks)
        for marks in product(".1", repeat=9)
        if marks[4] == "1"
        and all(marks[corner] == "." or marks[a] == marks[b] == "1" for corner, (a, b) in corners.items())
    ]


def stones(ground: Ground, chance: Random, count: int) -> str:
    places = chance.sample([(16, 14), (46, 22), (22, 46), (48, 50)], count)
    shapes = (
        box(x - 14, y - 7, 28, 14, 4) if ground.has_bricks else oval(x, y, chance.uniform(5, 10), chance.uniform(4, 6))
        for x, y in places
    )
    return fill(blend(ground.core, ground.rim, 0.35), *shapes)


def ground_tile(ground: Ground, marks: str, chance: Random, stone_count: int) -> str:
    top, left, right, bottom = (marks[index] == "." for index in (1, 3, 5, 7))
    # Sides that join a neighbour run on past the cell, which leaves only the open corners round.
    x, y = (0 if left else -32), (0 if top else -32)
    outline = box(x, y, (64 if right else 96) - x, (64 if bottom else 96) - y, 14)

    if ground.has_bricks:
        edge = box(-8, -8, 23, 80) + box(0, 2, 26, 28, 5) + box(0, 34, 19, 28, 5)
    else:
        edge = box(-8, -8, 22, 80) + "".join(disc(7, along, 15) for along in (0, 32, 64))
    rims = [
        at(32, 32, at(-32, -32, edge), turn=turn)
        for turn, is_open in [(0, left), (180, right), (270, bottom)]
        if is_open
    ]
    rims += [
        oval(index % 3 * 32, index // 3 * 32, 22, 46 if index < 3 else 22)
        for index in (0, 2, 6, 8)
        if marks[index] == "."
    ]
    parts = [
        fill(ground.core, box(-2, -2, 68, 68)),
        "" if top else stones(ground, chance, stone_count),
        fill(ground.rim, *rims),
    ]
    grass = ""
    if top:
        fringe = box(-8, -8, 80, 22) + "".join(
            disc(along, 12, size) for along, size in [(0, 11), (21, 13), (43, 9), (64, 11)]
        )
        soil = box(-8, 0, 80, 36) + "".join(disc(along, 29, 17) for along in (0, 32, 64))
        parts += [fill(ground.rim, soil), at(0, 5, fill(shade(ground.rim), fringe)), fill(ground.turf, fringe)]
        parts.append(fill(ground.crest, box(-8, -8, 80, 14)))
        grass = at(chance.uniform(20, 44), 0, tuft(chance, 15, ground.crest)) if stone_count != 1 else ""
    # It overlaps the tile above a little, since a filtered edge is not quite opaque.
    return at(0, HEADROOM, grass, within(box(-2, -2, 68, 68), within(outline, *parts)))


def plank() -> str:
    grain = stroke(shade(WOOD), 1.5, path("M14 7h16M38 9h12"))
    return at(
        0,
        HEADROOM,
        fill(shade(shade(WOOD)), box(-4, 9, 72, 7), box(26, 10, 12, 13, 4)),
        two_tone(WOOD, box(1, 0, 62, 15, 5), grain),
    )


def post() -> str:
    return at(0, HEADROOM, fill(shade(shade(WOOD)), box(27, -1, 10, 66)), fill(shade(WOOD), box(32, -1, 5, 66)))


def save_tileset(name: str, size: Sequence[int], cells: Sequence[str], **keys: object) -> None:
    save_sheet(f"{name}_tiles", size[0], size[1], cells)
    text = json.dumps({"format": 1, "image": f"art/{name}_tiles.svg", "tile_size": size, **keys}, indent=2)
    # `wigeon fmt` keeps a list of plain values on one line.
    text = re.sub(r"\[[^][{}]*\]", lambda found: json.dumps(json.loads(found[0])), text)
    write(f"levels/{name}.tileset.json", text)


def save_ground(name: str, ground: Ground) -> None:
    chance = Random(1)
    # The two commonest tiles have variants.
    kinds = [(marks, 0) for marks in terrain_marks()] + [
        (marks, count) for marks in ("111111111", "...111111") for count in (0, 1, 1, 2)
    ]
    cells = [ground_tile(ground, marks, chance, count) for marks, count in kinds] + [plank(), post()]
    tiles: list[dict[str, object]] = [{"id": index, "solid": True} for index in range(len(kinds))]
    tiles += [{"id": len(kinds), "name": "plank", "one_way": True}, {"id": len(kinds) + 1, "name": "post"}]
    terrain = {
        "names": ["ground"],
        "tiles": [{"tile": index, "marks": marks} for index, (marks, _) in enumerate(kinds)],
    }
    save_tileset(name, [CELL, CELL + HEADROOM], cells, tiles=tiles, terrains=[terrain])


def save_scenery() -> None:
    chance, leaf = Random(5), blend(REED, TEAL, 0.45)
    rails = fill(shade(WOOD), pill(0, -34, 104, 8), pill(0, -16, 104, 8))
    things = {
        "reeds": reeds(chance, 128, REED, blend(TEAL, DEEP, 0.2), CHESTNUT),
        "bush": bush(chance, 50, leaf, blend(TEAL, DEEP, 0.4))
        + fill(ROSE, disc(-8, -28, 3.5), disc(12, -18, 3.5), disc(-34, -14, 3.5)),
        "flowers": "".join(
            at(x, 0, flower(height, leaf, petals, AMBER))
            for x, height, petals in [(-16, 22, CREAM), (2, 34, CREAM), (18, 18, ROSE)]
        ),
        "fence": rails + "".join(two_tone(WOOD, box(x - 6, -50, 12, 56, 6)) for x in (-36, 0, 36)),
        "willow": willow(chance, 250, leaf, blend(TEAL, DEEP, 0.55)),
        "toadstools": "".join(
            at(x, 0, toadstool(height, MAUVE, shade(MAUVE), blend(CREAM, MAUVE, 0.4), CREAM), turn=x * 0.6)
            for x, height in [(-14, 26), (10, 40)]
        ),
        "sacks": "".join(
            at(
                x,
                0,
                two_tone(blend(CREAM, WOOD, 0.4), path("M-20 2Q-26-26-8-38L-12-48H12L8-38Q26-26 20 2z"), depth=6),
                stroke(CHESTNUT, 3, path("M-8-38H8")),
                scale=size,
            )
            for x, size in [(-12, 1), (18, 0.75)]
        ),
    }
    tiles = [{"id": index, "name": name} for index, name in enumerate(things)]
    save_tileset(
        "scenery", [256, 256], [at(128, 256, thing) for thing in things.values()], offset=[-96, 0], tiles=tiles
    )


def main() -> None:
    save_ground("reeds", Ground(blend(PLUM, INK, 0.55), blend(CHESTNUT, PLUM, 0.55), REED, LIME))
    save_ground(
        "hollow",
        Ground(blend(INK, PLUM, 0.25), blend(PLUM, DEEP, 0.3), blend(TEAL, REED, 0.3), blend(LIME, TEAL, 0.25)),
    )
    save_ground(
        "mill",
        Ground(blend(INK, PLUM, 0.35), blend(MAUVE, PLUM, 0.55), blend(REED, TEAL, 0.5), blend(LIME, REED, 0.4), True),
    )
    save_scenery()


main()
