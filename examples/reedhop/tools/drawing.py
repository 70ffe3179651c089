"""The palette, and SVG as plain strings. A metre is 64 pixels, and +Y is down."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"

INK = "#1b1f2e"
DEEP = "#1f4650"
TEAL = "#2f7f7a"
REED = "#6fae6a"
LIME = "#c9e08a"
CREAM = "#f6efd6"
CHESTNUT = "#b5522e"
AMBER = "#f2a541"
ROSE = "#e0697a"
PLUM = "#5b3a6b"
MAUVE = "#9a86b8"
WHITE = "#ffffff"


def blend(one: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]))
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def shade(colour: str) -> str:
    """The second tone of a colour. Shadows lean to plum."""
    return blend(colour, blend(PLUM, INK, 0.5), 0.28)


def tag(name: str, *children: str, **attributes: str | float) -> str:
    words = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else format(round(value, 2), "g")}"'
        for key, value in attributes.items()
    )
    return f"<{name}{words}>{''.join(children)}</{name}>" if children else f"<{name}{words}/>"


def name_of(content: str) -> str:
    return f"n{zlib.crc32(content.encode()):x}"


def disc(x: float, y: float, radius: float) -> str:
    return tag("circle", cx=x, cy=y, r=radius)


def oval(x: float, y: float, across: float, down: float) -> str:
    return tag("ellipse", cx=x, cy=y, rx=across, ry=down)


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, rx=radius)


def pill(x: float, y: float, width: float, height: float) -> str:
    """Centred on (x, y)."""
    return box(x - width / 2, y - height / 2, width, height, min(width, height) / 2)


def path(*parts: str | float) -> str:
    return tag("path", d=" ".join(part if isinstance(part, str) else f"{round(part, 1):g}" for part in parts))


def fill(colour: str, *shapes: str) -> str:
    return tag("g", *shapes, fill=colour)


def stroke(colour: str, width: float, *shapes: str) -> str:
    return tag(
        "g", *shapes, fill="none", stroke=colour, stroke_width=width, stroke_linecap="round", stroke_linejoin="round"
    )


def faint(opacity: float, *parts: str) -> str:
    return tag("g", *parts, opacity=opacity)


def at(x: float, y: float, *parts: str, turn: float = 0, scale: float = 1, mirror: bool = False) -> str:
    transform = f"translate({x:.1f} {y:.1f})"
    if turn:
        transform += f"rotate({turn:.1f})"
    if scale != 1 or mirror:
        transform += f"scale({-scale if mirror else scale:.2f} {scale:.2f})"
    return tag("g", *parts, transform=transform)


def within(shapes: str, *parts: str) -> str:
    return tag("clipPath", shapes, id=name_of(shapes)) + tag("g", *parts, clip_path=f"url(#{name_of(shapes)})")


def two_tone(colour: str, shapes: str, *marks: str, depth: float = 4, dark: str = "") -> str:
    """Shapes that are lit from the upper right, with any marks on them."""
    lit = at(depth * 0.6, -depth, fill(colour, shapes))
    return within(shapes, fill(dark or shade(colour), shapes), lit, *marks)


def outlined(*parts: str) -> str:
    """With a dark line around it all, so that it stands out from any backdrop."""
    line = tag(
        "filter",
        tag("feGaussianBlur", stdDeviation=1.1),
        tag("feColorMatrix", values="0 0 0 0 .17 0 0 0 0 .14 0 0 0 0 .24 0 0 0 9 -.3"),
        tag("feMerge", tag("feMergeNode"), '<feMergeNode in="SourceGraphic"/>'),
        id="line",
        color_interpolation_filters="sRGB",
    )
    return line + tag("g", *parts, filter="url(#line)")


def wash(shapes: str, stops: Sequence[tuple[float, str, float]], radial: bool = False) -> str:
    """Shapes filled downwards, or outwards, with stops of a place, a colour and an opacity."""
    marks = "".join(tag("stop", offset=place, stop_color=colour, stop_opacity=alpha) for place, colour, alpha in stops)
    name = name_of(marks)
    paint = tag("radialGradient", marks, id=name) if radial else tag("linearGradient", marks, id=name, x2=0, y2=1)
    return paint + fill(f"url(#{name})", shapes)


def glow(x: float, y: float, radius: float, colour: str, strength: float = 0.6) -> str:
    falloff = [(0, 1), (0.25, 0.55), (0.5, 0.22), (0.75, 0.06), (1, 0)]
    return wash(disc(x, y, radius), [(place, colour, strength * share) for place, share in falloff], radial=True)


def repeated(transforms: Iterable[str], *parts: str) -> str:
    """The parts, and a copy of them under each transform."""
    name = name_of("".join(parts))
    return tag("g", *parts, id=name) + "".join(tag("use", href=f"#{name}", transform=it) for it in transforms)


def write(name: str, text: str) -> None:
    file = ASSETS / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text + "\n")


def save(name: str, width: float, height: float, *parts: str) -> None:
    write(f"art/{name}.svg", tag("svg", *parts, xmlns="http://www.w3.org/2000/svg", width=width, height=height))


def save_sheet(name: str, width: int, height: int, cells: Sequence[str], columns: int = 8) -> None:
    """Cells of one size, row by row, each cut to its own box."""
    placed = (
        tag("svg", cell, x=index % columns * width, y=index // columns * height, width=width, height=height)
        for index, cell in enumerate(cells)
    )
    save(name, width * min(columns, len(cells)), height * -(-len(cells) // columns), *placed)
