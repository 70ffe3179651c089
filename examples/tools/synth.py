"""A small synthesiser for the examples' sounds and music.

A sound is a list of mono samples, and every function makes a new one:

    pluck = lambda hertz, seconds: fade(tone(triangle, hertz, seconds + 0.3), decay=0.2)
    tune = sequence("C4 E4 G4 - | C4+E4+G4 - - .", pluck, step=0.25)
    write(Path("tune.ogg"), loop(echo(tune, 0.375), seconds=2))

It uses the standard library alone, and no unseeded randomness.
"""

import io
import math
import random
import struct
import subprocess
import wave
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

RATE = 32_000

Sound = list[float]
# From a phase, 0 to 1, to a sample, -1 to 1.
Wave = Callable[[float], float]
# A constant, or values spread evenly over a sound's length and joined by straight lines.
Curve = float | Sequence[float]
# From a note's hertz and seconds to its sound, which may ring on for longer.
Instrument = Callable[[float, float], Sound]


def sine(phase: float) -> float:
    return math.sin(math.tau * phase)


def triangle(phase: float) -> float:
    return 1 - 4 * abs((phase + 0.25) % 1 - 0.5)


def square(phase: float) -> float:
    """With rounded corners, as sharp ones alias."""
    return math.tanh(4 * sine(phase))


def saw(phase: float) -> float:
    return 2 * ((phase + 0.5) % 1) - 1


def _count(seconds: float) -> int:
    return round(seconds * RATE)


def _trace(curve: Curve, count: int) -> list[float]:
    if not isinstance(curve, Sequence):
        return [curve] * count
    places = (index * (len(curve) - 1) / count for index in range(count))
    return [curve[int(at)] + (curve[math.ceil(at)] - curve[int(at)]) * (at % 1) for at in places]


def tone(shape: Wave, hertz: Curve, seconds: float, vibrato: float = 0, vibrato_hertz: float = 5.5) -> Sound:
    """An oscillator. `vibrato` is the share by which its pitch wavers."""
    pitches = _trace(hertz, _count(seconds))
    if vibrato:
        pitches = [pitch * (1 + vibrato * sine(vibrato_hertz * index / RATE)) for index, pitch in enumerate(pitches)]
    return [shape(cycles / RATE % 1) for cycles in accumulate(pitches)]


def noise(seconds: float, seed: int = 0) -> Sound:
    chance = random.Random(seed)
    return [chance.random() * 2 - 1 for _ in range(_count(seconds))]


def gain(sound: Sound, level: Curve) -> Sound:
    """With a curve, this is an envelope of any shape."""
    return [sample * factor for sample, factor in zip(sound, _trace(level, len(sound)))]


def fade(sound: Sound, attack: float = 0.004, decay: float = math.inf, release: float = 0.02) -> Sound:
    """An envelope that rises over `attack` seconds, falls to 37% in each `decay`, and ends over `release`."""
    rise, fall, last = max(_count(attack), 1), max(_count(release), 1), len(sound) - 1
    return [
        sample * min(index / rise, (last - index) / fall, 1) * math.exp(-index / RATE / decay)
        for index, sample in enumerate(sound)
    ]


def low_pass(sound: Sound, hertz: Curve) -> Sound:
    """Takes 12 dB an octave off what is above `hertz`."""
    first = second = 0.0
    result = []
    for sample, cutoff in zip(sound, _trace(hertz, len(sound))):
        share = 1 - math.exp(-math.tau * cutoff / RATE)
        first += share * (sample - first)
        second += share * (first - second)
        result.append(second)
    return result


def high_pass(sound: Sound, hertz: Curve) -> Sound:
    return [sample - low for sample, low in zip(sound, low_pass(sound, hertz))]


def delay(sound: Sound, seconds: float) -> Sound:
    return [0.0] * _count(seconds) + sound


def _add(onto: Sound, sound: Sound, start: int) -> None:
    end = start + len(sound)
    onto.extend([0.0] * (end - len(onto)))
    onto[start:end] = [old + new for old, new in zip(onto[start:end], sound)]


def mix(*sounds: Sound) -> Sound:
    result: Sound = []
    for sound in sounds:
        _add(result, sound, 0)
    return result


def echo(sound: Sound, seconds: float, feedback: float = 0.35) -> Sound:
    """Repeats it every `seconds`, `feedback` times as loud, until that has lost 50 dB."""
    gap = _count(seconds)
    result = sound + [0.0] * (gap * math.ceil(math.log(0.003, feedback)))
    for index in range(gap, len(result)):
        result[index] += result[index - gap] * feedback
    return result


def hertz_of(note: str) -> float:
    """Of a note such as `A4`, `F#3` or `Bb2`."""
    semitone = "C D EF G A B".index(note[0]) + note.count("#") - note.count("b")
    return 440 * math.pow(2, (semitone - 9) / 12 + int(note[-1]) - 4)


def sequence(score: str, instrument: Instrument, step: float) -> Sound:
    """Plays a word of `score` every `step` seconds.

    A word is a note, notes joined by `+`, `-` to hold the last, or `.` to rest. Bar lines, `|`, take no time.
    """
    words = score.replace("|", " ").split()
    play = cache(instrument)
    result = [0.0] * _count(len(words) * step)
    for index, word in enumerate(words):
        if word in ("-", "."):
            continue
        length = 1
        while words[index + length : index + length + 1] == ["-"]:
            length += 1
        for note in word.split("+"):
            _add(result, play(hertz_of(note), length * step), _count(index * step))
    return result


def loop(sound: Sound, seconds: float) -> Sound:
    """Cuts it to `seconds`, and lays what rings on over the start, so that it repeats with no seam."""
    length = _count(seconds)
    return mix([0.0] * length, *(sound[start : start + length] for start in range(0, len(sound), length)))


def write(path: Path, sound: Sound, peak: float = 0.7, quality: int = 1) -> None:
    """Scales it to `peak`, and writes a `.wav` file, or with oggenc an `.ogg` file of that `quality`, -1 to 10.

    Prints its loudness, and the jump from its last sample to its first, which in a loop must be small.
    """
    sound = gain(sound, peak / max(abs(sample) for sample in sound))
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(struct.pack(f"<{len(sound)}h", *(round(sample * 32767) for sample in sound)))
    data = buffer.getvalue()
    if path.suffix == ".ogg":
        # The stream's serial number would otherwise be random.
        command = ["oggenc", "--quiet", "--serial", "1", "--quality", str(quality), "-"]
        data = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)

    decibels = 10 * math.log10(sum(sample * sample for sample in sound) / len(sound))
    seam = abs(sound[0] - sound[-1])
    print(f"{path.name:16} {len(sound) / RATE:6.2f} s  {decibels:6.1f} dB RMS  seam {seam:.3f}  {len(data):7} bytes")
