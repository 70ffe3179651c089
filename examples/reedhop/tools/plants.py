"""What grows in the marsh. Each stands on (0, 0), and serves both the backdrops and the maps."""

from random import Random

from drawing import at, box, disc, fill, oval, path, pill, stroke, two_tone


def blade(x: float, height: float, lean: float, width: float) -> str:
    rise, tip = -height * 0.65, x + lean
    return path("M", x - width, 4, "Q", x - width, rise, tip, -height, "Q", x + width, rise, x + width, 4, "z")


def tuft(chance: Random, height: float, colour: str) -> str:
    leans = (-0.5, 0.05, 0.55)
    return fill(colour, *(blade(lean * 10, height * chance.uniform(0.6, 1), lean * height, 2.6) for lean in leans))


def reeds(chance: Random, height: float, light: str, dark: str, heads: str, count: int = 3) -> str:
    """Bulrushes in a clump of leaves."""
    parts = []
    for index in range(count):
        x, tall = (index - count / 2 + 0.5) * height * 0.09, height * chance.uniform(0.72, 1)
        rush = stroke(dark, height * 0.025, path("M0 4V", -tall)) + fill(
            heads, pill(0, -tall * 0.82, height * 0.085, height * 0.24)
        )
        parts.append(at(x, 0, rush, turn=x / height * 60 + chance.uniform(-3, 3)))
    for colour, reach in ((dark, 0.8), (light, 0.58)):
        places = [(index - count / 2) * height * 0.09 + chance.uniform(-4, 4) for index in range(count + 1)]
        parts.append(
            fill(colour, *(blade(x, height * reach * chance.uniform(0.7, 1), x * 1.5, height * 0.035) for x in places))
        )
    return "".join(parts)


def bush(chance: Random, size: float, light: str, dark: str) -> str:
    lumps = [(-0.62, 0.42), (0.6, 0.46), (0, 0.66)]
    return "".join(
        two_tone(
            light,
            path("M", (x - radius) * size, 2, "v", -size * 0.2, "a1 1 0 0 1", radius * size * 2, 0, "V2z"),
            depth=size * 0.16,
            dark=dark,
        )
        for x, radius in ((x, radius * chance.uniform(0.9, 1.1)) for x, radius in lumps)
    )


def willow(chance: Random, height: float, light: str, dark: str) -> str:
    trunk = path("M-14 2Q-4-30-7-90L-30-130L-22-134L0-104L20-140L28-134L8-88Q6-30 16 2z")
    parts = [fill(dark, trunk)]
    for colour, x, y, radius in [
        (dark, -48, -122, 40),
        (dark, 50, -126, 40),
        (light, -22, -150, 44),
        (light, 26, -158, 42),
    ]:
        strands = []
        for step in range(5):
            drop = chance.uniform(22, 74 if colour == dark else 48)
            strands.append(box(x - radius + step * radius * 0.42, y - 8, radius * 0.32, drop, radius * 0.16))
        parts.append(fill(colour, path("M", x - radius, y, "a1 1 0 0 1", radius * 2, 0, "z"), *strands))
    return at(0, 0, *parts, scale=height / 200, mirror=chance.random() < 0.5)


def toadstool(height: float, cap: str, gills: str, stem: str, spots: str) -> str:
    dome = path("M-46-62Q-44-100 0-100Q44-100 46-62Q46-56 38-56H-38Q-46-56-46-62z")
    marks = fill(spots, oval(-22, -76, 7, 5.5), oval(6, -87, 8, 5.5), oval(26, -71, 6, 5), oval(-1, -67, 4, 3))
    return at(
        0,
        0,
        fill(gills, oval(0, -57, 38, 8)),
        two_tone(stem, path("M-12 4Q-5-26-8-58H8Q8-26 14 4z"), depth=7),
        two_tone(cap, dome, marks, depth=7, dark=gills),
        scale=height / 100,
    )


def flower(height: float, stem: str, petals: str, heart: str) -> str:
    ring = (at(0, 0, disc(0, -5, 3.8), turn=72 * index) for index in range(5))
    return stroke(stem, 2.5, path("M0 2Q-4", -height / 2, 0, -height)) + at(
        0, -height, fill(petals, *ring), fill(heart, disc(0, 0, 3))
    )
