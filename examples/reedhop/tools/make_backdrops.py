"""Skies, and strips that repeat from side to side for parallax."""

import math
from collections.abc import Iterator
from random import Random

from drawing import AMBER, CREAM, DEEP, INK, MAUVE, PLUM, REED, ROSE, TEAL, WHITE
from drawing import (
    at,
    blend,
    box,
    disc,
    faint,
    fill,
    glow,
    oval,
    path,
    pill,
    repeated,
    save,
    stroke,
    tag,
    two_tone,
    wash,
)
from plants import bush, reeds, toadstool, willow

WIDTH = 1536


def save_strip(name: str, height: int, *parts: str, over: str = "") -> None:
    save(name, WIDTH, height, repeated([f"translate({WIDTH})", f"translate({-WIDTH})"], *parts), over)


def spread(chance: Random, count: int) -> Iterator[float]:
    return ((index + chance.uniform(0.15, 0.85)) * WIDTH / count for index in range(count))


def save_sky(name: str, *stops: tuple[float, str]) -> None:
    save(name, 8, 512, wash(box(0, 0, 8, 512), [(place, colour, 1) for place, colour in stops]))


def mirrored(waterline: float, *parts: str) -> str:
    """Things that stand on y = 0, over their faint and squat reflection."""
    return at(0, waterline, faint(0.22, tag("g", *parts, transform="scale(1 -.35)")), *parts)


def hills(chance: Random, colour: str, height: float) -> str:
    mounds = []
    for x in spread(chance, 4):
        reach, tall = chance.uniform(260, 400), height * chance.uniform(0.5, 1)
        mounds.append(
            path(
                "M",
                x - reach,
                0,
                "C",
                x - reach / 2,
                -8,
                x - reach / 2,
                -tall,
                x,
                -tall,
                "S",
                x + reach / 2,
                -8,
                x + reach,
                0,
                "z",
            )
        )
    return fill(colour, *mounds)


def save_marsh(name: str, haze: str, dark: str, rim: str) -> None:
    """Three depths of one landscape, each further from the colour of the haze."""
    chance = Random(4)
    tone = [blend(haze, dark, share) for share in (0.14, 0.28, 0.4, 0.56, 0.8)]

    woods = (
        pill(x + step * 17, 0, 26, chance.uniform(24, 74))
        for x in spread(chance, 7)
        for step in range(chance.randint(2, 6))
    )
    shore = tag("svg", at(0, 200, fill(tone[2], *woods)), y=-200, width=WIDTH + 200, height=200)
    save_strip(f"{name}_far", 256, mirrored(190, hills(chance, tone[0], 120), hills(chance, tone[1], 64), shore))

    islets = []
    for x, height in [(150, 250), (330, 170), (800, 205), (1230, 275)]:
        light = blend(tone[3], rim, 0.16)
        bank = fill(tone[3], path("M-130 0Q-100-18 0-18T130 0z"))
        rushes = at(-84, -6, reeds(chance, 58, light, tone[3], tone[3]))
        islets.append(
            at(
                x,
                0,
                at(0, -10, willow(chance, height, light, tone[3])),
                at(62, -10, bush(chance, 36, light, tone[3])),
                rushes,
                bank,
            )
        )
    save_strip(f"{name}_middle", 400, mirrored(296, *islets))

    light = blend(tone[4], rim, 0.13)
    clumps = [
        at(x + step * 52, 256, reeds(chance, chance.uniform(110, 215) - abs(step) * 36, light, tone[4], tone[4], 3))
        for x in spread(chance, 5)
        for step in (-1, 0, 1)
    ]
    save_strip(f"{name}_near", 256, *clumps)


def save_clouds() -> None:
    chance, clouds = Random(2), []
    for x, y, size in [(170, 110, 1.15), (520, 220, 0.7), (850, 80, 0.85), (1240, 170, 1.3)]:
        puffs = pill(0, 0, 250, 30) + pill(-24, -18, 130, 44) + disc(-14, -28, 32) + pill(44, -14, 90, 40)
        cloud = two_tone(blend(WHITE, MAUVE, 0.3), puffs, depth=9, dark=WHITE) + fill(WHITE, pill(110, 30, 110, 11))
        clouds.append(at(x, y, cloud, scale=size, mirror=chance.random() < 0.5))
    save_strip("clouds", 256, *clouds)


def save_lights() -> None:
    rings = (faint(0.13, fill(CREAM, disc(256, 256, radius))) for radius in (124, 164, 214))
    save("sun", 512, 512, glow(256, 256, 256, AMBER, 0.7), *rings, fill(blend(CREAM, WHITE, 0.3), disc(256, 256, 92)))
    craters = fill(
        blend(CREAM, MAUVE, 0.25), disc(236, 232, 13), disc(282, 268, 18), disc(244, 290, 8), disc(286, 222, 7)
    )
    rings = (faint(0.06, fill(MAUVE, disc(256, 256, radius))) for radius in (100, 136, 182))
    moon = two_tone(CREAM, disc(256, 256, 72), craters, depth=10, dark=blend(CREAM, MAUVE, 0.4))
    save("moon", 512, 512, glow(256, 256, 256, MAUVE, 0.55), *rings, moon)

    chance = Random(9)
    stars = [(x, chance.uniform(8, 400), chance.uniform(0.8, 2.1)) for x in spread(chance, 110)]
    sparks = (
        path("M", x, y - 7, "q1 6 7 7q-6 1-7 7q-1-6-7-7q6-1 7-7") if size > 1.95 else disc(x, y, size)
        for x, y, size in stars
    )
    save_strip("stars", 416, fill(CREAM, *sparks))
    glints = (
        pill(128 + chance.uniform(-26, 26), 6 + row * 13, chance.uniform(110, 200) - row * 7, 5) for row in range(12)
    )
    save("glints", 256, 160, fill(WHITE, *glints))
    save(
        "shaft", 256, 512, wash(path("M150 0H216L150 512H0zM228 0H246L214 512H176z"), [(0, WHITE, 0.9), (1, WHITE, 0)])
    )
    save("glow", 128, 128, glow(64, 64, 64, WHITE, 1))


def save_hollow() -> None:
    chance = Random(6)
    trunks = []
    for count, girth, waist in [(6, 18, blend(TEAL, DEEP, 0.5)), (3, 44, blend(DEEP, PLUM, 0.12))]:
        for x in spread(chance, count):
            half, lean = girth * chance.uniform(0.7, 1.2), chance.uniform(-50, 50)
            trunk = path(
                "M",
                x - half * 4,
                0,
                "C",
                x + lean,
                200,
                x + lean,
                620,
                x - half * 3.4,
                832,
                "H",
                x + half * 5,
                "C",
                x + lean + half,
                620,
                x + lean + half,
                200,
                x + half * 5,
                0,
                "z",
            )
            trunks.append(wash(trunk, [(0.05, INK, 1), (0.35, blend(waist, INK, 0.35), 1), (0.7, waist, 1)]))
    save_strip("hollow_far", 832, *trunks)

    giants = []
    for x, height, hue in [(130, 300, MAUVE), (330, 170, TEAL), (690, 250, MAUVE), (960, 150, ROSE), (1250, 320, TEAL)]:
        cap = blend(blend(DEEP, PLUM, 0.4), hue, 0.4)
        giant = toadstool(
            height, cap, blend(cap, INK, 0.3), blend(DEEP, MAUVE, 0.22), blend(cap, blend(hue, CREAM, 0.5), 0.55)
        )
        giants.append(at(x, 450, giant, turn=chance.uniform(-7, 7)))
    floor = blend(DEEP, INK, 0.3)
    mounds = at(0, 452, hills(chance, floor, 50), fill(floor, box(-1, -6, WIDTH + 2, 170)))
    mist = wash(box(0, 440, WIDTH, 168), [(0, TEAL, 0), (1, TEAL, 0.85)])
    save_strip("hollow_middle", 608, *giants, mounds, over=mist)

    cap, stem, undergrowth = blend(DEEP, PLUM, 0.35), blend(DEEP, INK, 0.45), []
    for x in spread(chance, 9):
        undergrowth.append(at(x + 56, 160, reeds(chance, chance.uniform(70, 130), DEEP, stem, stem)))
        undergrowth.append(
            at(x, 160, toadstool(chance.uniform(60, 140), cap, stem, stem, TEAL), turn=chance.uniform(-12, 12))
        )
    save_strip("hollow_near", 160, *undergrowth)

    roots, dark, bead = [], blend(INK, PLUM, 0.12), blend(TEAL, WHITE, 0.4)
    for x in spread(chance, 26):
        drop = chance.uniform(90, 300)
        roots.append(stroke(dark, 3, path("M", x, 0, "q", chance.uniform(-14, 14), drop / 2, 0, drop)))
        roots.append(glow(x, drop, 16, bead, 0.35) + fill(bead, oval(x, drop, 2.5, 4)))
    lumps = (oval(x, 0, chance.uniform(70, 120), chance.uniform(50, 110)) for x in spread(chance, 14))
    save_strip("hollow_roof", 328, *roots, fill(dark, *lumps))


def save_water() -> None:
    """White, for a scene to tint. The surface is 16 pixels from the top."""
    crest = " ".join(f"L{x} {16 + 3.5 * math.sin(x * math.tau / 128):.1f}" for x in range(-8, 521, 8))
    chance = Random(3)
    ripples = (pill(x, chance.uniform(34, 84), chance.uniform(24, 70), 4) for x in range(48, 480, 68))
    deep = wash(path("M-8 160", crest, "V160z"), [(0, "#bcbcbc", 0.93), (0.3, "#989898", 1), (0.8, "#606060", 1)])
    save("water", 512, 160, deep, faint(0.35, fill(WHITE, *ripples)), stroke(WHITE, 4, path("M-8 16", crest)))


def main() -> None:
    horizon = blend(AMBER, CREAM, 0.3)
    save_sky(
        "dusk_sky",
        (0, PLUM),
        (0.24, blend(PLUM, ROSE, 0.6)),
        (0.42, blend(ROSE, AMBER, 0.3)),
        (0.62, horizon),
        (1, horizon),
    )
    save_sky("dusk_lake", (0, blend(AMBER, ROSE, 0.3)), (0.25, ROSE), (0.7, blend(ROSE, PLUM, 0.6)), (1, PLUM))
    save_marsh("dusk", blend(ROSE, AMBER, 0.3), blend(PLUM, DEEP, 0.15), ROSE)

    haze = blend(MAUVE, PLUM, 0.2)
    save_sky("night_sky", (0, INK), (0.3, blend(INK, PLUM, 0.6)), (0.65, haze), (1, haze))
    save_sky("night_lake", (0, haze), (0.6, blend(DEEP, PLUM, 0.4)), (1, DEEP))
    save_marsh("night", blend(haze, PLUM, 0.35), blend(INK, DEEP, 0.3), MAUVE)

    save_sky("hollow_sky", (0, blend(INK, DEEP, 0.4)), (0.25, DEEP), (0.66, blend(TEAL, REED, 0.2)), (1, DEEP))
    save_hollow()

    chance = Random(8)
    save_strip(
        "front",
        160,
        *(
            at(x, 160, reeds(chance, height, blend(INK, DEEP, 0.35), INK, INK, 4))
            for x, height in [(120, 150), (200, 100), (760, 110), (1150, 140), (1080, 84)]
        ),
    )
    save_clouds()
    save_lights()
    save_water()


main()
