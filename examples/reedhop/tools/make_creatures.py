"""The ducks, their foes and the fireflies, as sprite sheets. All face right."""

import math

from drawing import AMBER, CHESTNUT, CREAM, INK, LIME, MAUVE, PLUM, ROSE, WHITE
from drawing import at, blend, disc, faint, fill, outlined, oval, path, pill, save, save_sheet, shade, stroke, two_tone

GREY = "#c3c6d4"
BILL = "#a9cfe0"


def eye(x: float, y: float, size: float, look: str = "open") -> str:
    if look == "shut":
        return stroke(INK, 2.2, path("M", x - size, y, "q", size, size, size * 2, 0))
    if look == "dazed":
        return stroke(INK, 2.4, path("M", x - 3, y - 3, "l6 6m0-6l-6 6"))
    return fill(INK, oval(x, y, size, size * 1.2)) + fill(WHITE, disc(x + size * 0.3, y - size * 0.45, size * 0.4))


def leg(x: float, swing: float, colour: str) -> str:
    foot = stroke(colour, 4.5, path("M0 0v12")) + fill(colour, path("M-3 10q10-1 13 4q0 2-3 2h-8q-3 0-2-6z"))
    return at(x, -16, foot, turn=swing)


def head(look: str, is_drake: bool) -> str:
    colour = blend(CHESTNUT, AMBER, 0.12) if is_drake else blend(CHESTNUT, CREAM, 0.35)
    stripe = fill(CREAM, path("M-7-20Q-3-11 5-9Q12-7 15 0L24-4L14-22z")) if is_drake else ""
    bill = two_tone(BILL, path("M12-2Q19 1 26 2Q31 4 29 8Q22 11 10 9z"), fill(INK, disc(31, 5, 4.5)), depth=2.5)
    cheek = faint(0.55, fill(ROSE, oval(1, 7, 4.5, 3)))
    return two_tone(colour, oval(0, 0, 18, 17), stripe, cheek) + bill + eye(5, -1, 3.3, look)


def duck(
    bob: float = 0,
    lean: float = 0,
    wing: float = 0,
    legs: tuple[float, float] | None = (0, 0),
    look: str = "open",
    is_drake: bool = True,
) -> str:
    """In a cell of 96 pixels, with its feet 4 above the bottom."""
    coat = GREY if is_drake else blend(CHESTNUT, CREAM, 0.55)
    tail = fill(INK if is_drake else shade(CHESTNUT), path("M-16-8Q-28-9-35-18Q-38-19-37-14Q-35 4-18 11z"))
    breast = fill(blend(ROSE, CREAM, 0.45), oval(23, -2, 14, 17)) if is_drake else ""
    belly = fill(blend(CREAM, GREY, 0.3), oval(0, 21, 19, 9))
    body = two_tone(coat, oval(0, 0, 27, 19), breast, belly, depth=5)
    patch = fill(CREAM, pill(-7, -3, 22, 8))
    feathers = two_tone(shade(coat), path("M6-2Q4-10-8-9Q-20-9-28-5Q-24 9-8 10Q6 9 6-2z"), patch, depth=3)
    upper = tail + body + at(13, -25 + bob * 0.5, head(look, is_drake)) + at(4, -2, at(-2, 0, feathers), turn=wing)
    feet = leg(5, legs[0], shade(AMBER)) + leg(-5, legs[1], AMBER) if legs else ""
    return at(46, 92, outlined(feet, at(0, -28 + bob, upper, turn=lean)))


def running(phase: float) -> str:
    swing = 48 * math.sin(phase)
    return duck(bob=-3 * abs(math.sin(phase)), lean=6 + 2 * math.cos(phase), wing=12 + swing / 5, legs=(swing, -swing))


def duckling(bob: float) -> str:
    down = blend(AMBER, CREAM, 0.45)
    body = two_tone(down, path("M-17-20Q-10-17 0-19Q14-18 13-9Q11 0-2 0Q-16-1-17-20z"), depth=3)
    face = two_tone(down, disc(0, 0, 10), depth=2.5) + fill(BILL, pill(12, 2, 9, 5)) + eye(3, -1, 2)
    return at(46, 92, outlined(body, fill(shade(down), oval(-4, -10, 6, 4)), at(7, -24 + bob, face)))


def crayfish(phase: float, look: str = "open") -> str:
    """In a cell of 96 by 64 pixels."""
    shell, swing = blend(ROSE, AMBER, 0.15), math.sin(phase)
    legs = (path("M", x, -14, "q-4 5", 5 * swing * side - 2, 12) for x, side in [(-12, 1), (-3, -1), (6, 1), (14, -1)])
    tail = "".join(
        two_tone(shell, disc(x, y, size), depth=3) for x, y, size in [(-33, -11, 7), (-26, -16, 9), (-17, -20, 12)]
    )
    pincer = path("M0 4Q-3-14 13-15Q15-14 13-11L8-4L18-7Q21-7 20-3Q14 11 0 4z")
    claws = [
        at(x, y, two_tone(colour, pincer, depth=3), turn=10 * swing * side)
        for x, y, colour, side in [(20, -27, shade(shell), -1), (23, -14, blend(shell, AMBER, 0.25), 1)]
    ]
    stalks = "".join(
        stroke(shell, 4, path("M", x - 2, -30, "l2-10")) + fill(CREAM, disc(x, -43, 6.5)) + eye(x + 1.5, -43, 2.6, look)
        for x in (2, 14)
    )
    body = two_tone(shell, oval(2, -22, 20, 14), fill(blend(shell, CREAM, 0.4), pill(-3, -30, 12, 4)))
    frown = stroke(INK, 2, path("M8-20q4-3 8 0"))
    upper = at(0, -abs(swing) * 1.5, claws[0], tail, stalks, body, frown, claws[1])
    return at(48, 60, outlined(stroke(shade(shell), 3.5, *legs), upper))


def hornet(beat: float, look: str = "open") -> str:
    """In a cell of 96 pixels."""
    wings = (
        at(-2, -11, faint(opacity, fill(CREAM, oval(0, -15, 8, 16))), turn=turn)
        for opacity, turn in [(0.55, beat * 0.6 + 8), (0.9, beat - 22)]
    )
    stripes = stroke(INK, 6, path("M-18-16q-6 16 0 32M-5-18q-6 18 0 36"))
    abdomen = fill(CREAM, path("M-26-4L-40 2L-26 6z")) + two_tone(AMBER, oval(-8, 0, 21, 15), stripes)
    face = two_tone(blend(PLUM, MAUVE, 0.3), disc(16, -2, 13), depth=3) + fill(CREAM, disc(20, -3, 6.5))
    brow = stroke(INK, 3, path("M13-11l13 5")) + stroke(INK, 2, path("M15-15q1-9 9-10M-4 14l-3 7M4 12l-1 8"))
    return at(50, 50, *wings, outlined(at(0, 0, abdomen, turn=-12), face), eye(22, -2, 2.8, look), brow)


def firefly(beat: float) -> str:
    """In a cell of 48 pixels."""
    wings = (at(0, -6, faint(0.85, fill(WHITE, oval(0, -9, 4.5, 8))), turn=side * beat) for side in (-1, 1))
    lamp = two_tone(blend(LIME, CREAM, 0.6), disc(0, 4, 10.5), dark=blend(LIME, AMBER, 0.35), depth=3)
    return at(
        24, 25, *wings, lamp, fill(INK, oval(0, -7, 6, 5)), fill(CREAM, disc(-2.2, -7.5, 1.3), disc(2.2, -7.5, 1.3))
    )


def main() -> None:
    quarters = [math.tau * step / 4 for step in range(4)]
    save_sheet(
        "duck",
        96,
        96,
        [
            duck(),
            duck(bob=1.5, wing=-3),
            duck(bob=1.5, wing=-3, look="shut"),
            *(running(math.tau * step / 6) for step in range(6)),
            duck(lean=-12, wing=-28, legs=(40, 55)),
            duck(lean=4, wing=70, legs=(-25, -5)),
            duck(lean=4, wing=35, legs=(-10, -25)),
            duck(bob=4, legs=None),
            duck(bob=6, lean=2, legs=None),
            duck(lean=-18, wing=80, legs=(-50, 30), look="dazed"),
        ],
    )
    save_sheet(
        "family",
        96,
        96,
        [
            duck(bob=9, legs=None, is_drake=False),
            duck(bob=10, legs=None, look="shut", is_drake=False),
            duckling(0),
            duckling(2),
        ],
    )
    save_sheet("crayfish", 96, 64, [*map(crayfish, quarters), crayfish(0, "dazed")])
    save_sheet("hornet", 96, 96, [*(hornet(-22 + 24 * math.cos(phase)) for phase in quarters), hornet(-60, "dazed")])
    save_sheet("firefly", 48, 48, [firefly(40), firefly(70)])
    save("feather", 32, 32, two_tone(CREAM, path("M4 28Q4 6 28 4Q26 26 4 28z"), depth=3))


main()
