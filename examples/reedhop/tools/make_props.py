"""What the duck uses or avoids, the mill, and the logo."""

from random import Random

from drawing import AMBER, CHESTNUT, CREAM, DEEP, INK, LIME, MAUVE, PLUM, REED, ROSE, TEAL
from drawing import at, blend, box, disc, fill, oval, path, pill, save, save_sheet, shade, stroke, two_tone
from plants import flower, reeds, toadstool, tuft

WOOD = blend(CHESTNUT, AMBER, 0.4)
TIMBER = shade(shade(WOOD))


def lamp(glass: str, flame: str) -> str:
    """It hangs from (0, 0)."""
    globe = two_tone(glass, box(-13, 12, 26, 30, 11), fill(flame, oval(0, 28, 6, 9)), depth=3)
    return stroke(INK, 2.5, path("M0 0v8")) + globe + fill(INK, path("M-13 15Q-11 6 0 6T13 15z"), pill(0, 42, 18, 5))


def lantern(glass: str, flame: str) -> str:
    pole = path("M30 128V34Q30 12 50 12Q64 12 66 24")
    return (
        stroke(TIMBER, 8, pole)
        + at(1.5, -1, stroke(WOOD, 3.5, pole))
        + at(66, 26, lamp(glass, flame))
        + at(30, 126, tuft(Random(1), 22, REED))
    )


def bramble() -> str:
    loops = path("M6 66C-4 24 40 14 42 42C42 60 18 56 24 36C32 10 76 22 72 66M44 66C44 44 62 36 76 44")
    spikes = [
        (8, 42, -70),
        (19, 27, -30),
        (38, 23, 0),
        (56, 27, 30),
        (69, 42, 65),
        (43, 46, 80),
        (22, 50, -110),
        (58, 43, -10),
    ]
    thorns = (at(x, y, path("M-4.5 0L0-15L4.5 0z"), turn=turn) for x, y, turn in spikes)
    stem = blend(PLUM, ROSE, 0.3)
    return at(
        8,
        0,
        fill(blend(ROSE, CREAM, 0.55), *thorns),
        stroke(blend(INK, PLUM, 0.4), 9, loops),
        at(1, -1.5, stroke(stem, 4, loops)),
    )


def lily_pad() -> str:
    roots = stroke(
        TEAL, 3, *(path("M", x, 20, "q-7", drop / 2, 0, drop) for x, drop in [(56, 24), (82, 38), (108, 30), (134, 20)])
    )
    ribs = stroke(TEAL, 2.5, path("M40 12l14 12M76 12l6 14M116 12l-6 14M152 12l-14 12"))
    return (
        roots + two_tone(REED, path("M2 8H190Q180 30 96 30T2 8z"), ribs, dark=TEAL) + fill(LIME, pill(96, 7, 192, 12))
    )


def gondola() -> str:
    ropes = stroke(blend(CREAM, WOOD, 0.5), 3, path("M14 66L80 8L146 66"))
    return (
        ropes
        + two_tone(WOOD, box(2, 64, 156, 18, 7), stroke(shade(WOOD), 2, path("M42 64v18M80 64v18M118 64v18")))
        + two_tone(AMBER, disc(80, 8, 7), depth=2)
    )


def sails() -> str:
    bars = stroke(TIMBER, 3, *(path("M0", -y, "h58") for y in range(96, 250, 32)), path("M30-66V-250"))
    sail = two_tone(CREAM, box(2, -252, 58, 188, 8), bars, depth=8) + stroke(TIMBER, 11, path("M0 0V-256"))
    return at(
        272,
        272,
        *(at(0, 0, sail, turn=90 * index) for index in range(4)),
        two_tone(WOOD, disc(0, 0, 24)),
        fill(TIMBER, disc(0, 0, 8))
    )


def mill() -> str:
    wall, chance = blend(MAUVE, PLUM, 0.45), Random(2)
    bricks = (box(chance.uniform(90, 260), y, 34, 13, 4) for y in range(180, 660, 26))
    tower = two_tone(wall, path("M104 150H280L340 704H44z"), fill(shade(wall), *bricks, box(0, 150, 384, 26)), depth=40)
    windows = (
        at(
            x,
            y,
            fill(TIMBER, path("M-24 34V0a1 1 0 0 1 48 0V34z")),
            fill(AMBER, path("M-18 28V0a1 1 0 0 1 36 0V28z")),
            stroke(TIMBER, 4, path("M0-18V28M-18 6H18")),
        )
        for x, y in [(192, 300), (150, 440), (236, 540)]
    )
    return (
        tower
        + "".join(windows)
        + two_tone(blend(CHESTNUT, PLUM, 0.35), path("M80 160Q84 40 192 8Q300 40 304 160z"), depth=18)
    )


def arch() -> str:
    chance, bow = Random(3), path("M36 224V110C36 0 188 0 188 110V224")
    leaves = (
        at(
            112,
            112,
            at(0, -82, two_tone(REED, oval(0, 0, 15, 8), depth=3), turn=35 * (-1) ** step),
            turn=step * 17 - 85,
        )
        for step in range(11)
    )
    blooms = (at(x, y, flower(1, REED, CREAM, AMBER)) for x, y in [(44, 70), (82, 34), (150, 38), (184, 82)])
    feet = (at(x, 224, reeds(chance, 84, REED, TEAL, CHESTNUT, 2)) for x in (36, 188))
    return (
        stroke(TIMBER, 14, bow)
        + at(2, -2, stroke(WOOD, 6, bow))
        + at(112, 34, lamp(AMBER, CREAM))
        + "".join([*leaves, *blooms, *feet])
    )


def nest() -> str:
    straw = stroke(blend(AMBER, CREAM, 0.4), 3, path("M22 16q30 10 56 6M70 32q36 2 62-12M96 14q24 0 44-4M36 30l20 5"))
    return two_tone(WOOD, path("M4 12Q0 2 14 4Q80 14 146 4Q160 2 156 12Q146 48 80 48T4 12z"), straw, depth=8)


def signpost() -> str:
    board = two_tone(
        WOOD, path("M8 8H46L60 22L46 36H8Q4 36 4 32V12Q4 8 8 8z"), stroke(CREAM, 4, path("M16 22H42m-7-6l7 6l-7 6"))
    )
    return fill(TIMBER, box(25, 2, 9, 66, 4)) + board


def logo() -> str:
    e = "m0 0h66a34 40 0 1 0-10 31"
    letters = path(
        "M40 170V48H72a33 33 0 0 1 0 68H42M74 118L108 170",
        "M148 130",
        e,
        "M254 130",
        e,
        "M430 50V170M430 134a35 36 0 1 0 0 .1",
        "M474 50V170M474 130a30 32 0 0 1 60 0V170",
        "M642 108a35 36 0 1 0 0 .1",
        "M682 100V214M752 134a35 36 0 1 0 0 .1",
    )
    heads = "".join(pill(x, 36, 32, 62) for x in (430, 474))
    outline = stroke(blend(PLUM, INK, 0.5), 42, letters, path("M430 20V50M474 20V50"))
    rushes = stroke(REED, 6, path("M430 10V-8M474 10V-8")) + two_tone(CHESTNUT, heads, depth=6)
    return at(
        0, 16, outline, at(0, 6, outline), at(0, 4, stroke(AMBER, 22, letters)), stroke(CREAM, 22, letters), rushes
    )


def main() -> None:
    save_sheet("lantern", 96, 128, [lantern(blend(DEEP, MAUVE, 0.4), DEEP), lantern(AMBER, CREAM)])
    save("bramble", 96, 64, bramble())
    save("spring", 96, 64, at(48, 76, toadstool(74, ROSE, shade(ROSE), CREAM, CREAM)))
    glass = blend(TEAL, CREAM, 0.45)
    caps = (
        at(48 + x, 96, toadstool(height, glass, TEAL, blend(CREAM, TEAL, 0.3), CREAM), turn=x * 0.7)
        for x, height in [(-4, 68), (20, 40), (-24, 28)]
    )
    save("glowcap", 96, 96, *caps)
    save("lily_pad", 192, 64, lily_pad())
    save("gondola", 160, 88, gondola())
    save("sails", 544, 544, sails())
    save("mill", 384, 704, mill())
    save("arch", 224, 224, arch())
    save("nest", 160, 48, nest())
    save("signpost", 64, 64, signpost())
    save("logo", 792, 272, logo())


main()
