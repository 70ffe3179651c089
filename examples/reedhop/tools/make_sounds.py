"""The effects, and a loop of music for each place."""

from drawing import ASSETS
from synth import Instrument, Sound, delay, echo, fade, gain, high_pass, loop, low_pass, mix, noise, saw, sequence
from synth import sine, square, tone, triangle, write


def kalimba(hertz: float, seconds: float) -> Sound:
    body = fade(tone(sine, hertz, seconds + 0.5), decay=0.28)
    return mix(body, gain(fade(tone(sine, hertz * 4, 0.2), decay=0.035), 0.25))


def bell(hertz: float, seconds: float) -> Sound:
    return mix(
        *(
            gain(fade(tone(sine, hertz * part, 1.6), decay=0.5 / part, release=0.3), 1 / part**1.5)
            for part in (1, 2, 3)
        )
    )


def flute(hertz: float, seconds: float) -> Sound:
    return fade(low_pass(tone(triangle, hertz, seconds, vibrato=0.005), 2400), attack=0.04, decay=1.6, release=0.08)


def bass(hertz: float, seconds: float) -> Sound:
    return fade(tone(triangle, hertz, seconds), attack=0.008, decay=0.7, release=0.05)


def pad(hertz: float, seconds: float) -> Sound:
    voices = mix(*(tone(saw, hertz * detune, seconds + 0.4) for detune in (0.997, 1.003)))
    return fade(low_pass(voices, 700), attack=0.5, release=0.7)


def shaker(hertz: float, seconds: float) -> Sound:
    return fade(high_pass(noise(0.08), 6000), attack=0.01, decay=0.02)


def song(name: str, step: float, lead: Instrument, tune: str, chords: str, picking: str, beat: str) -> None:
    """Each chord lasts a bar of eight steps. `picking` says which of its notes is plucked in each, from 1."""
    bars = [chord.split("+") for chord in chords.split()]
    assert len(tune.replace("|", " ").split()) == len(bars) * 8, f"the tune of {name} does not fill its bars"
    plucks = " ".join(notes[int(place)] if place.isdigit() else place for notes in bars for place in picking.split())
    parts = mix(
        gain(echo(sequence(tune, lead, step), step * 3, 0.28), 0.5),
        gain(echo(sequence(plucks, kalimba, step), step * 3, 0.25), 0.22),
        gain(sequence(" ".join("+".join(notes[1:]) for notes in bars), pad, step * 8), 0.05),
        gain(sequence(" ".join(f"{notes[0]} - - {notes[0]} - - {notes[0]} ." for notes in bars), bass, step), 0.36),
        gain(sequence(f"{beat.replace('x', 'C4')} " * len(bars), shaker, step), 0.12),
    )
    write(ASSETS / f"music/{name}.ogg", loop(parts, len(bars) * 8 * step), peak=0.6, quality=0)


def music() -> None:
    c, f, g, am, em, dm = "C2+G3+C4+E4", "F2+A3+C4+F4", "G2+G3+B3+D4", "A2+A3+C4+E4", "E2+G3+B3+E4", "D2+A3+D4+F4"
    song(
        "home",
        0.36,
        flute,
        "E5 - - G5 E5 - D5 C5 | A4 - - - . . C5 D5 | E5 - - G5 A5 - G5 E5 | D5 - - - - - . . |"
        "C5 - - D5 E5 - C5 A4 | G4 - - - . . E5 G5 | A5 - G5 E5 D5 - E5 D5 | C5 - - - - - . .",
        f"{c} {f} {am} {g} {am} {em} {f} {c}",
        "1 2 3 2 1 2 3 .",
        ". . . . . . . .",
    )
    song(
        "reeds",
        0.25,
        flute,
        "E5 . G5 . E5 D5 C5 . | A4 . C5 D5 - - . . | E5 . G5 . A5 G5 E5 . | D5 - - - . . . . |"
        "E5 . G5 . E5 D5 C5 . | A4 . C5 D5 - - E5 . | D5 . B4 . G4 A4 B4 D5 | C5 - - - . . . . |"
        "A5 - - G5 F5 . C5 . | G5 - - E5 C5 . . . | F5 . E5 . D5 . A4 C5 | B4 - D5 - G5 - . .",
        f"{c} {f} {am} {g} {c} {f} {g} {c} {f} {c} {dm} {g}",
        "1 . 3 2 . 3 2 .",
        ". . x . . . x x",
    )
    song(
        "hollow",
        0.34,
        bell,
        "A5 . . E5 . . C5 . | B4 . . E5 . . . . | A4 . C5 . F5 . E5 . | D5 . . . . . . . |"
        "A5 . . E5 . . C6 . | B5 . . G5 . . E5 . | F5 . E5 . D5 . A4 . | B4 . . . E5 . . .",
        f"{am} {em} {f} {dm} {am} {em} {dm} {em}",
        "1 . . 3 . . 2 .",
        ". . . . x . . .",
    )
    song(
        "mill",
        0.21,
        flute,
        "A4 . C5 E5 - . D5 C5 | D5 - B4 G4 - - . . | A4 . C5 F5 - . E5 D5 | E5 - - - . . . . |"
        "A4 . C5 E5 - . G5 A5 | G5 - D5 B4 - - . . | C5 . A4 C5 F5 - E5 D5 | E5 - B4 - - - . . |"
        "F5 - - A5 F5 . D5 . | E5 - - G5 E5 . C5 . | A5 - G5 F5 E5 . C5 . | B4 - D5 - E5 - . .",
        f"{am} {g} {f} {em} {am} {g} {f} {em} {dm} {c} {f} {g}",
        "1 2 3 1 2 3 2 3",
        "x . x x . x x .",
    )


def effects() -> None:
    def thud(hertz: list[float], seconds: float) -> Sound:
        return fade(tone(sine, hertz, seconds), decay=seconds / 3)

    def quack(hertz: list[float], seconds: float) -> Sound:
        return fade(
            high_pass(low_pass(tone(saw, hertz, seconds, 0.05, 38), [900, 2600, 700]), 500), attack=0.01, release=0.06
        )

    bubbles = (
        delay(gain(thud([hertz, hertz * 2], 0.06), 0.25), 0.07 * index)
        for index, hertz in enumerate((320, 520, 410), 1)
    )
    sounds = {
        "jump": (0.35, fade(tone(triangle, [280, 520, 640], 0.14), decay=0.09)),
        "land": (0.35, mix(thud([140, 60], 0.1), fade(low_pass(noise(0.08), 900), decay=0.02))),
        "step": (0.12, fade(low_pass(noise(0.05), 1400), decay=0.012)),
        "splash": (0.4, mix(fade(low_pass(noise(0.4), [4000, 600]), attack=0.015, decay=0.11), *bubbles)),
        "firefly": (0.35, sequence("E6 A6", kalimba, 0.06)),
        "stomp": (0.5, mix(thud([420, 90], 0.16), gain(fade(tone(square, [700, 300], 0.06), decay=0.02), 0.3))),
        "spring": (0.45, fade(tone(triangle, [140, 420, 560], 0.36, 0.14, 24), decay=0.16)),
        "hurt": (0.55, mix(quack([420, 460, 330], 0.14), delay(quack([360, 380, 200], 0.26), 0.16))),
        "lantern": (0.45, sequence("C5 G5 E6", bell, 0.09)),
        "goal": (0.5, sequence("C5 E5 G5 C6 . G5 C6+E6", bell, 0.11)),
        "tick": (0.2, thud([880, 900], 0.05)),
        "choose": (0.3, sequence("G5 C6", kalimba, 0.05)),
    }
    for name, (peak, sound) in sounds.items():
        write(ASSETS / f"sounds/{name}.ogg", sound, peak)


effects()
music()
