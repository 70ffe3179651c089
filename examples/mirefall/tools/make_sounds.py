"""Makes the music and the sound effects."""

from pathlib import Path

from synth import (
    Instrument,
    Sound,
    delay,
    echo,
    fade,
    gain,
    high_pass,
    loop,
    low_pass,
    mix,
    noise,
    saw,
    sequence,
    sine,
    square,
    tone,
    triangle,
    write,
)

SOUNDS = Path(__file__).parent.parent / "assets" / "sounds"


def harp(hertz: float, seconds: float) -> Sound:
    return fade(mix(tone(triangle, hertz, seconds + 0.6), gain(tone(sine, hertz * 2, seconds + 0.6), 0.25)), decay=0.28)


def flute(hertz: float, seconds: float) -> Sound:
    return fade(tone(triangle, hertz, seconds + 0.05, vibrato=0.006), attack=0.05, decay=2, release=0.12)


def horn(hertz: float, seconds: float) -> Sound:
    return fade(
        low_pass(tone(saw, hertz, seconds, vibrato=0.004), [hertz * 2, hertz * 4, hertz * 3]), attack=0.03, release=0.07
    )


def bass(hertz: float, seconds: float) -> Sound:
    return fade(low_pass(tone(square, hertz, seconds), [700, 250]), decay=0.35)


def thump(hertz: float, seconds: float) -> Sound:
    return fade(tone(sine, [hertz * 2, hertz, hertz * 0.7, hertz * 0.6], seconds), decay=seconds / 3)


def hiss(cutoff: list[float], seconds: float, decay: float) -> Sound:
    return fade(low_pass(noise(seconds), cutoff), decay=decay)


def drum(hertz: float, _: float) -> Sound:
    """Low notes are a war drum, and high ones a rattle."""
    return thump(hertz, 0.3) if hertz < 200 else gain(high_pass(hiss([6000, 3000], 0.12, 0.03), 1500), 0.9)


def growl(hertz: list[float], seconds: float, rasp: float) -> Sound:
    return fade(
        low_pass(tone(saw, hertz, seconds, vibrato=0.25, vibrato_hertz=rasp), 900), attack=0.03, release=seconds / 3
    )


def music(step: float, *parts: tuple[str, Instrument, float]) -> Sound:
    """Each part is a score of 64 steps, its instrument and its level."""
    played = mix(*(gain(sequence(score, instrument, step), level) for score, instrument, level in parts))
    return loop(echo(played, step * 3, 0.22), step * 64)


def bars(pattern: str, roots: str) -> str:
    """The pattern once for each chord, with its notes in place of `a`, `b` and `c`."""
    notes = (dict(zip("abc", chord.split("+"))) for chord in roots.split())
    return " ".join(chord.get(word, word) for chord in notes for word in pattern.split())


CHORDS = "D3+A3+F4 Bb2+F3+D4 F3+C4+A4 C3+G3+E4 D3+A3+F4 Bb2+F3+D4 G2+D3+Bb3 A2+E3+C#4"
ROOTS = "D2+A2 Bb1+F2 F2+C3 C2+G2 D2+A2 Bb1+F2 G1+D2 A1+E2"
TUNE = """D4 - - A4 A4 - G4 F4 | F4 - - - D4 - F4 G4 | A4 - - C5 C5 - Bb4 A4 | G4 - - - - - . . |
          D4 - - A4 A4 - D5 E5 | F5 - - - D5 - C5 Bb4 | Bb4 - - A4 G4 - F4 G4 | A4 - - - - - . ."""
THREAT = "D3 - - - Eb3 - D3 - | A3 - - - Ab3 - - . | D3 - - - Eb3 - F3 - | Eb3 - D3 - C#3 - - . "

SOUND_EFFECTS: dict[str, tuple[Sound, float]] = {
    "swing": (gain(high_pass(low_pass(noise(0.22), [900, 4500, 700]), 400), [0, 1, 0.3, 0]), 0.45),
    "hit": (mix(thump(130, 0.16), hiss([5000, 500], 0.14, 0.04)), 0.7),
    "quack": (fade(high_pass(low_pass(tone(saw, [420, 520, 330], 0.2), [1200, 2600, 900]), 500), release=0.06), 0.6),
    "roll": (gain(low_pass(noise(0.35), [400, 1300, 300]), [0, 1, 0.6, 0]), 0.35),
    "step": (mix(thump(170, 0.06), hiss([2500, 700], 0.06, 0.015)), 0.15),
    "croak": (growl([110, 150, 95], 0.32, 34), 0.45),
    "spit": (fade(tone(sine, [180, 700, 260], 0.16), decay=0.08), 0.45),
    "splash": (mix(hiss([3800, 1400, 500], 0.5, 0.15), delay(gain(thump(260, 0.1), 0.3), 0.08)), 0.4),
    "slam": (mix(thump(55, 0.7), hiss([2200, 200], 0.6, 0.16)), 0.8),
    "roar": (mix(growl([60, 88, 80, 52], 1.3, 23), growl([91, 131, 118, 77], 1.3, 29)), 0.75),
    "bell": (
        mix(
            *(
                gain(fade(tone(sine, 294 * it, 2.6), decay=0.9 / it**0.7, release=0.4), 1 / it)
                for it in (1, 2, 2.4, 3, 4.2)
            )
        ),
        0.65,
    ),
    "click": (fade(tone(triangle, 880, 0.12), decay=0.03), 0.3),
    "won": (echo(sequence("D4 F#4 A4 D5+A4 - A4 D5+F#5+A4 - - - -", horn, 0.14), 0.21, 0.2), 0.6),
    "lost": (echo(sequence("A3 - G3 - F3 - E3 - D3+A2 - - - -", horn, 0.18), 0.27, 0.2), 0.55),
}

MUSIC = {
    "dusk": music(0.34, (bars("a b c b c b c b", CHORDS), harp, 0.6), (TUNE, flute, 0.5)),
    "battle": music(
        0.2,
        (bars("a . a a b . a b", ROOTS), bass, 0.6),
        (bars("a b c b a b c b", CHORDS), harp, 0.3),
        (TUNE, horn, 0.55),
        ("C2 . C5 C2 C2 . C5 C5 " * 8, drum, 0.8),
    ),
    "king": music(
        0.17,
        ("D2 D2 . D2 Eb2 . D2 A1 " * 8, bass, 0.7),
        (THREAT + THREAT.replace("3", "4"), horn, 0.7),
        ("C2 C5 G2 C2 C2 C5 G2 G2 " * 8, drum, 0.9),
    ),
}

for name, (sound, peak) in SOUND_EFFECTS.items():
    write(SOUNDS / f"{name}.ogg", sound, peak)
for name, sound in MUSIC.items():
    write(SOUNDS / f"{name}.ogg", sound, 0.5, quality=0)
