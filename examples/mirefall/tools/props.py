"""The stones and plants of the ruin, each standing on the origin."""

import random

from colors import (
    AMBER,
    CHESTNUT,
    CREAM,
    DEEP_TEAL,
    INK,
    LIME,
    MAUVE,
    MOSS,
    PLUM,
    REED,
    ROSE,
    STONE,
    TEAL,
    WOOD,
    Color,
    mix,
)
from shapes import Shape, around, ball, block, join, lathe, sheet, slab, tube

COURSE = 0.55


def stone_color(rng: random.Random) -> Color:
    return mix(STONE, rng.choice([DEEP_TEAL, PLUM, CREAM, MAUVE, TEAL]), rng.uniform(0.03, 0.2))


def moss(rng: random.Random, size: float) -> Shape:
    return (
        ball(size, 0.13, size * 0.8).roughen(0.03, rng).turn(y=rng.uniform(0, 180)).paint(mix(MOSS, REED, rng.random()))
    )


def ivy(rng: random.Random, length: float) -> Shape:
    """Hangs from the origin, against a wall that faces +Z."""
    leaf = lathe([(0.01, -0.2), (0.14, 0), (0.01, 0.12)], 4).scale(1, 1, 0.35)
    return join(
        leaf.turn(z=rng.uniform(-40, 40))
        .at(rng.uniform(-0.12, 0.12), -at * 0.2, 0)
        .paint(mix(MOSS, LIME, rng.uniform(0, 0.35)))
        for at in range(round(length / 0.2))
    )


def wall(rng: random.Random, courses: list[int]) -> Shape:
    """Runs along X, with so many courses in each metre."""
    shape = Shape()
    for at, count in enumerate(courses):
        x = at - (len(courses) - 1) / 2
        for course in range(count):
            brick = block(1, COURSE, rng.uniform(0.78, 0.9), 0.07).turn(y=rng.uniform(-3, 3)).paint(stone_color(rng))
            shape += brick.at(x + (course % 2 - 0.5) * 0.3, (course + 0.5) * COURSE, 0)
        if rng.random() < 0.55:
            shape += moss(rng, 0.5).at(x, count * COURSE, 0)
            shape += join(
                ivy(rng, count * COURSE * rng.uniform(0.3, 0.8)).at(x, count * COURSE, z) for z in (-0.47, 0.47)
            )
    return shape


def pillar(rng: random.Random, drums: int, whole: bool = False) -> Shape:
    shape = block(1.4, 0.4, 1.4, 0.08).paint(stone_color(rng)).at(0, 0.2, 0)
    for at in range(drums):
        drum = lathe([(0.48, 0), (0.56, 0.07), (0.54, 0.83), (0.47, 0.9)], 10)
        if at == drums - 1 and not whole:
            drum = drum.bend(lambda p: (p.x, p.y * (0.8 + p.x * 0.55), p.z))
        shape += (
            drum.turn(y=rng.uniform(0, 360)).paint(stone_color(rng)).at(rng.uniform(-0.03, 0.03), 0.4 + at * 0.9, 0)
        )
    top = 0.4 + drums * 0.9
    if whole:
        shape += block(1.35, 0.4, 1.35, 0.1).paint(stone_color(rng)).at(0, top + 0.2, 0)
    vines = join(
        ivy(rng, top * rng.uniform(0.3, 0.7)).at(0, top - 0.5, 0.57).turn(y=rng.uniform(0, 360)) for _ in range(3)
    )
    return shape + vines + moss(rng, 0.45).at(0.4, 0.4, 0.35)


def arch(rng: random.Random, stones: int) -> Shape:
    """Two pillars 4 m apart along X, and so many of the nine stones between them."""
    shape = pillar(rng, 3, True).at(2, 0, 0) + pillar(rng, 3, True).at(-2, 0, 0)
    for at in range(stones):
        wedge = block(0.72, 1.05 if at == 4 else 0.8, 1, 0.07).bend(lambda p: (p.x * (1 + p.y * 0.45), p.y, p.z))
        shape += wedge.paint(stone_color(rng)).at(0, 2, 0).turn(z=at * 20 - 80).at(0, 3.5, 0)
    return shape + join(
        ivy(rng, rng.uniform(0.9, 2)).at(x, 5.6 - x * x * 0.3, 0.53) for x in (0.5, 1.1, -0.8)[: stones // 3]
    )


def tower(rng: random.Random) -> Shape:
    shape = lathe([(3, -1), (2.7, 3), (2.5, 9), (3, 9.6), (3, 10.4)], 10).paint(mix(STONE, PLUM, 0.35))
    shape += join(
        block(1.1, rng.uniform(1, 2), 0.6).at(0, 10.6, 2.55).turn(y=at * 36).paint(mix(STONE, PLUM, 0.35))
        for at in (0, 1, 2, 4, 7, 8, 9)
    )
    return shape + join(
        block(0.45, 1.1, 0.4).at(0, y, 2.4).turn(y=yaw).paint(AMBER, "Glow")
        for yaw, y in [(0, 7.4), (36, 4.6), (-36, 5.6)]
    )


def willow(rng: random.Random) -> Shape:
    shape = tube([(0, -1, 0, 0.95), (0.1, 0.6, 0, 0.55), (0.6, 2.6, 0.2, 0.42), (0.3, 4.8, 0, 0.3)], 7).paint(
        mix(WOOD, PLUM, 0.4)
    )
    for at in range(6):
        middle = around(at * 72 + rng.uniform(-15, 15), 1.9, rng.uniform(4.4, 5.3)) if at else around(0, 0, 6)
        green = mix(TEAL, rng.choice([DEEP_TEAL, REED]), rng.uniform(0.1, 0.5))
        shape += ball(1.7, 1.15, 1.7).roughen(0.14, rng).at(*middle).paint(green, "Leaf")
        for yaw in (-55, 0, 55) if at else ():
            strand = lathe([(0.04, -rng.uniform(2, 3.4)), (0.3, -1.1), (0.42, 0)], 5)
            shape += strand.at(*(middle + around(at * 72 + yaw, 1.2))).paint(mix(green, DEEP_TEAL, 0.2), "Leaf")
    return shape


def blades(rng: random.Random, count: int, height: float, spread: float) -> Shape:
    shape = Shape()
    for _ in range(count):
        tall, lean, wide = height * rng.uniform(0.6, 1), rng.uniform(0.1, 0.4) * height, 0.03 + height * 0.025
        blade = sheet(
            [
                [(-w, y * tall, z), (w, y * tall, z)]
                for w, y, z in [(wide, 0, 0), (wide, 0.55, lean * 0.3), (0.004, 1, lean)]
            ]
        )
        shape += (
            blade.at(0, 0, rng.uniform(0, spread))
            .turn(y=rng.uniform(0, 360))
            .paint(mix(MOSS, LIME, rng.uniform(0, 0.55)), "Leaf")
        )
    return shape


def reeds(rng: random.Random) -> Shape:
    cattail = lathe([(0.022, 0), (0.018, 2.2)], 4).paint(REED, "Leaf")
    cattail += lathe([(0.03, 1.65), (0.07, 1.72), (0.07, 2), (0.03, 2.06)], 6).paint(CHESTNUT, "Leaf")
    return blades(rng, 16, 1.9, 0.6) + join(
        cattail.turn(x=rng.uniform(3, 12)).at(0, rng.uniform(-0.3, 0.2), 0.25).turn(y=at * 95) for at in range(4)
    )


def lilies(rng: random.Random) -> Shape:
    pad = slab([(0.0, 0.0), *[(around(at * 36 + 18, 1).x, around(at * 36 + 18, 1).z) for at in range(10)]], 0.04)
    shape = join(
        pad.scale(size, 1, size).turn(y=rng.uniform(0, 360)).at(*around(yaw, far)).paint(mix(MOSS, REED, rng.random()))
        for yaw, far, size in [(0, 0, 0.5), (40, 0.95, 0.36), (170, 0.85, 0.28), (270, 1.2, 0.4)]
    )
    petal = lathe([(0.02, 0), (0.08, 0.14), (0.005, 0.3)], 4).paint(mix(ROSE, CREAM, 0.3))
    return (
        shape
        + join(petal.turn(x=48, y=at * 51) for at in range(7)).at(0, 0.04, 0)
        + ball(0.07, 0.07, 0.07, 6).paint(AMBER, "Glow").at(0, 0.14, 0)
    )


def toadstools() -> Shape:
    one = lathe([(0.05, 0), (0.035, 0.25)], 5).paint(CREAM) + lathe(
        [(0.16, 0.22), (0.12, 0.31), (0.03, 0.36)], 7
    ).paint(mix(TEAL, LIME, 0.4), "Glow")
    return join(
        one.scale(size, size, size).turn(x=12).at(0, 0, 0.15).turn(y=yaw)
        for yaw, size in [(0, 1), (130, 0.7), (230, 0.5)]
    )


def rubble(rng: random.Random) -> Shape:
    return join(
        ball(size, size * 0.65, size * 0.8, 6)
        .roughen(size * 0.15, rng)
        .at(*around(yaw, far, size * 0.2))
        .paint(stone_color(rng))
        for yaw, far, size in [(0, 0, 0.3), (70, 0.45, 0.18), (200, 0.42, 0.13)]
    )


def lantern() -> Shape:
    """A stone lantern, whose flame is 1.75 m up."""
    post = lathe([(0.48, 0), (0.45, 0.2), (0.22, 0.34), (0.17, 1.25), (0.42, 1.42), (0.42, 1.5)], 6).paint(STONE)
    roof = lathe([(0.6, 2), (0.58, 2.07), (0.22, 2.3), (0.07, 2.38), (0.12, 2.48), (0.02, 2.6)], 6).paint(
        mix(DEEP_TEAL, TEAL, 0.5)
    )
    bars = join(block(0.06, 0.52, 0.06).at(0, 1.75, 0.31).turn(y=at * 60 + 30) for at in range(6)).paint(INK)
    return post + roof + bars + lathe([(0.27, 1.5), (0.28, 2)], 6).paint(AMBER, "Glow")


def bell_frame() -> Shape:
    post = tube([(0.85, 0, 0, 0.13), (0.78, 2.2, 0, 0.1)]).paint(WOOD) + block(0.45, 0.3, 0.45, 0.06).paint(STONE).at(
        0.85, 0.15, 0
    )
    return post.pair() + tube(
        [(-1.2, 2.32, 0, 0.08), (-0.7, 2.2, 0, 0.12), (0.7, 2.2, 0, 0.12), (1.2, 2.32, 0, 0.08)]
    ).paint(CHESTNUT)


def bell() -> Shape:
    """It hangs from the origin."""
    profile = [
        (0.5, -1.2),
        (0.52, -1.1),
        (0.4, -0.95),
        (0.385, -0.86),
        (0.33, -0.5),
        (0.2, -0.32),
        (0.05, -0.28),
        (0.04, 0),
    ]
    shape = lathe(profile, 10).paint(AMBER).paint(TEAL, where=lambda p: -0.95 < p.y < -0.86)
    return shape + ball(0.1, 0.1, 0.1, 6).paint(WOOD).at(0, -1.25, 0)
