"""The palette of a wetland at dusk, as sRGB."""

Color = tuple[float, float, float]


def rgb(code: int) -> Color:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


def mix(one: Color, other: Color, share: float) -> Color:
    red, green, blue = (a + (b - a) * share for a, b in zip(one, other))
    return red, green, blue


INK = rgb(0x1B1F2E)
DEEP_TEAL = rgb(0x1F4650)
TEAL = rgb(0x2F7F7A)
REED = rgb(0x6FAE6A)
LIME = rgb(0xC9E08A)
CREAM = rgb(0xF6EFD6)
CHESTNUT = rgb(0xB5522E)
AMBER = rgb(0xF2A541)
ROSE = rgb(0xE0697A)
PLUM = rgb(0x5B3A6B)
MAUVE = rgb(0x9A86B8)

STONE = mix(mix(MAUVE, TEAL, 0.5), CREAM, 0.2)
MOSS = mix(REED, TEAL, 0.4)
WOOD = mix(CHESTNUT, INK, 0.58)
STEEL = mix(MAUVE, CREAM, 0.6)
