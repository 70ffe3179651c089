"""The hero: a drake wigeon in a cape, and his sword."""

import math

from colors import AMBER, CHESTNUT, CREAM, INK, MAUVE, ROSE, STEEL, TEAL, WOOD, mix, rgb
from export import Skeleton, save_creature, save_prop
from poses import Clip, Pose, both, keyed, squash, wave
from shapes import Shape, around, ball, block, join, lathe, sheet, slab, tube

GREY = rgb(0xB4B6C4)
BILL = rgb(0xA6CDE6)
WHITE = (1.0, 1.0, 1.0)

SKELETON: Skeleton = {
    "Root": ("", (0, 0.68, 0)),
    "Body": ("Root", (0, 0.5, 0)),
    "Head": ("Body", (0, 1.1, 0.05)),
    "Tail": ("Body", (0, 0.55, -0.3)),
    "Cape": ("Body", (0, 1.06, -0.16)),
    "Wing.L": ("Body", (0.34, 0.92, 0.02)),
    "Hand.L": ("Wing.L", (0.74, 0.92, 0.02)),
    "Leg.L": ("Root", (0.18, 0.42, 0)),
    "Foot.L": ("Leg.L", (0.18, 0.07, 0)),
}


def head() -> Shape:
    # Sliced from ear to ear, so that the middle slice is the stripe.
    slices = [(0.1, -0.31), (0.22, -0.24), (0.3, -0.13), (0.325, -0.075)]
    skull = lathe(slices + [(r, -y) for r, y in reversed(slices)], 12).turn(z=90).paint(CHESTNUT)
    skull = skull.paint(mix(CREAM, AMBER, 0.2), where=lambda p: abs(p.x) < 0.05 and p.y > 0.02 and p.z > -0.25)
    bill = lathe([(0.16, 0), (0.145, 0.1), (0.16, 0.22), (0.135, 0.3), (0.085, 0.335), (0.04, 0.35)], 8).turn(x=90)
    bill = bill.paint(BILL).paint(INK, where=lambda p: p.z > 0.33)
    bill = bill.bend(lambda p: (p.x * 1.08, p.y * (0.72 - p.z * 1.1) - p.z * 0.1, p.z)).at(0, -0.08, 0.25)
    eye = ball(0.035, 0.085, 0.075, 10).paint(WHITE) + ball(0.03, 0.06, 0.048).paint(INK).at(0.016, 0, 0.014)
    eye += ball(0.012, 0.017, 0.017, 6).paint(WHITE).at(0.042, 0.022, 0.022)
    brow = block(0.07, 0.045, 0.18, 0.012).paint(mix(CHESTNUT, INK, 0.45)).turn(x=16).at(0, 0.082, 0.005)
    face = (eye + brow).turn(y=-42).at(0.215, 0.045, 0.205).pair()
    return (skull + bill + face).at(0, 1.36, 0.08).on("Head")


def body() -> Shape:
    profile = [(0.14, 0.27), (0.32, 0.35), (0.42, 0.52), (0.42, 0.7), (0.36, 0.88), (0.24, 1.03), (0.17, 1.14)]
    trunk = lathe(profile, 12).paint(GREY).paint(CREAM, where=lambda p: p.y < 0.52 and p.z > -0.1)
    trunk = trunk.paint(mix(ROSE, GREY, 0.8), where=lambda p: p.y > 0.7 and p.z > 0.1).scale(1, 1, 1.06)
    belt = lathe([(0.44, 0.53), (0.44, 0.63)], 12).scale(1, 1, 1.06).paint(WOOD)
    buckle = block(0.17, 0.15, 0.06, 0.02).paint(AMBER).at(0, 0.58, 0.455)
    scarf = lathe([(0.24, 0.98), (0.31, 1.04), (0.3, 1.12), (0.2, 1.16)], 10).paint(WHITE, "Cloth").at(0, 0, 0.04)
    clasp = ball(0.06, 0.06, 0.035, 6).paint(AMBER).at(0, 1.02, 0.345)
    tail = tube([(0, 0.5, -0.2, 0.24), (0, 0.5, -0.48, 0.2), (0, 0.58, -0.68, 0.11), (0, 0.72, -0.82, 0.015)], 8)
    tail = tail.paint(CREAM).paint(mix(INK, MAUVE, 0.12), where=lambda p: p.z < -0.5)
    return (trunk + belt + buckle + scarf + clasp).on("Body") + tail.between("Body", "Tail", lambda p: -p.z * 3 - 0.8)


def cape() -> Shape:
    rows = [(0.57, 0.62, 0.03), (0.545, 0.68, 0.028), (0.46, 0.86, 0.018), (0.27, 1.07, 0)]
    cloth = sheet([[around(180 + at * 15, r + at % 2 * pleat, y) for at in range(-4, 5)] for r, y, pleat in rows])
    cloth = cloth.paint(WHITE, "Cloth").paint(CREAM, where=lambda p: p.y < 0.67)
    return cloth.between("Body", "Cape", lambda p: (1.07 - p.y) * 4)


def limbs() -> Shape:
    wing = tube([(0.28, 0, 0, 0.1), (0.45, 0, 0, 0.15), (0.62, 0, 0, 0.14), (0.76, 0, 0, 0.1), (0.85, 0, 0, 0.04)], 8)
    wing = wing.scale(1, 0.62, 1).paint(GREY).paint(CREAM, where=lambda p: 0.46 < p.x < 0.62)
    feathers = join(
        ball(0.15, 0.025, 0.055, 6).at(0.1, 0, 0).turn(y=50 - at * 14).at(0.46 + at * 0.1, 0, -0.08).paint(color)
        for at, color in enumerate([TEAL, TEAL, mix(INK, GREY, 0.3)])
    )
    pauldron = lathe([(0.2, 0), (0.2, 0.035), (0.16, 0.1), (0.07, 0.145)]).paint(STEEL)
    pauldron = pauldron.paint(AMBER, where=lambda p: p.y < 0.03).turn(z=-12).at(0.42, 0.03, 0)
    arm = (wing + feathers + pauldron).at(0, 0.92, 0.02).between("Wing.L", "Hand.L", lambda p: (p.x - 0.66) * 6)
    leg = tube([(0.18, 0.04, 0, 0.05), (0.18, 0.24, 0, 0.05), (0.18, 0.42, 0, 0.12)]).paint(mix(BILL, INK, 0.5))
    web = slab(
        [(0, 0.3), (0.06, 0.23), (0.15, 0.25), (0.05, -0.08), (-0.05, -0.08), (-0.15, 0.25), (-0.06, 0.23)], 0.07, 0.025
    )
    return (arm + leg.on("Leg.L") + web.turn(y=12).at(0.18, 0, 0).paint(mix(BILL, INK, 0.42)).on("Foot.L")).pair()


def shield() -> Shape:
    disc = lathe([(0.27, 0), (0.29, 0.04), (0.235, 0.055), (0.09, 0.085)], 10).paint(STEEL)
    disc = disc.paint(WHITE, "Cloth", lambda p: p.y > 0.06) + ball(0.09, 0.06, 0.09).paint(AMBER).at(0, 0.08, 0)
    return disc.at(0.72, 0.99, 0.02).on("Hand.L")


def sword() -> Shape:
    """Held at the origin, and pointing along +Z."""
    blade = (
        lathe([(0.075, 0.16), (0.115, 0.85), (0.004, 1.15)], 4).turn(y=45).scale(1, 1, 0.3).paint(mix(BILL, CREAM, 0.6))
    )
    rune = block(0.028, 0.52, 0.07).paint(AMBER, "Glow").at(0, 0.52, 0)
    guard = tube([(-0.21, 0.2, 0, 0.025), (-0.12, 0.14, 0, 0.045), (0.12, 0.14, 0, 0.045), (0.21, 0.2, 0, 0.025)])
    grip = lathe([(0.035, -0.13), (0.035, 0.14)], 6).paint(WOOD)
    return (blade + rune + grip + (guard + ball(0.055, 0.055, 0.055, 6).at(0, -0.16, 0)).paint(AMBER)).turn(x=90)


GUARD: Pose = {"Wing.R": (-25, -10, 48), "Hand.R": (-12, -12, 0), "Wing.L": (-20, -25, -52), "Hand.L": (0, -15, -20)}
LUNGE: Pose = {
    "Leg.R": (-35, 0, 0),
    "Foot.R": (35, 0, 0),
    "Leg.L": (35, 0, 0),
    "Root:move": (0, -0.06, 0.1),
    "Cape": (35, 0, 0),
}


def idle(t: float) -> Pose:
    return GUARD | {
        "Body:grow": squash(wave(t) * 0.025),
        "Head": (wave(t, 0.15) * 3, wave(t, 0.4) * 6, 0),
        "Tail": (0, wave(t * 3) * 14 * max(wave(t), 0), 0),
        "Cape": (3 + wave(t, 0.3) * 3, 0, 0),
        "Wing.R": (-25 + wave(t, 0.1) * 3, -10, 48),
    }


def waddle(t: float, haste: float) -> Pose:
    swing, stride = wave(t), 32 + 26 * haste
    pose: Pose = GUARD | {
        "Root:move": (0, abs(swing) * 0.1 * haste, 0),
        "Body": (4 + 14 * haste, swing * 9, wave(t, 0.25) * (9 - 3 * haste)),
        "Head": (-12 * haste + wave(2 * t) * 3, -swing * 7, wave(t, 0.25) * -5),
        "Tail": (0, wave(t, 0.2) * 22, 0),
        "Cape": (8 + 26 * haste + wave(2 * t, 0.2) * 8, 0, swing * 5),
        "Wing.R": (-25 + 45 * haste + swing * 14, -10 - 15 * haste, 48),
        "Hand.R": (-12 - 25 * haste, -12 - 25 * haste, 0),
        "Wing.L": (-20 - swing * 16, -25, -52),
    }
    for side, lag in (("L", 0.5), ("R", 0.0)):
        lift = max(wave(t, lag - 0.25), 0)
        pose[f"Leg.{side}"] = (-wave(t, lag) * stride, 0, 0)
        pose[f"Leg.{side}:move"] = (0, lift * 0.1, wave(t, lag) * 0.1 * haste)
        pose[f"Foot.{side}"] = (wave(t, lag) * stride * 0.5 + lift * 20, 0, 0)
    return pose


def cut(yaw: float, tilt: float) -> Pose:
    """The sword held out, at `yaw` degrees from the right towards the front."""
    twist = (yaw - 70) * 0.45
    return {
        "Body": (8, twist, 0),
        "Head": (0, -twist * 0.7, 0),
        "Wing.R": (0, yaw - twist, tilt),
        "Hand.R": (0, -72, 0),
        "Wing.L": (0, 10, -40),
    }


def clips() -> dict[str, Clip]:
    ball_up: Pose = both(
        {
            "Body": (25, 0, 0),
            "Head": (45, 0, 0),
            "Leg.L": (-65, 0, 0),
            "Wing.L": (-50, -20, -65),
            "Body:grow": squash(0.2),
        }
    )
    spread: Pose = cut(10, 4) | {"Wing.L": (0, 0, -5), "Cape": (55, 0, 0), "Body": (0, 0, 0)}
    down: Pose = both(
        {
            "Root": (-88, 0, 0),
            "Root:move": (0, -0.26, -0.5),
            "Wing.L": (0, 15, 5),
            "Head": (-10, 35, 0),
            "Leg.L": (-30, 0, 14),
        }
    )
    down |= {"Hand.R": (0, -80, 0), "Tail": (-70, 0, 0)}
    salute: Pose = {
        "Wing.R": (0, 20, -50),
        "Hand.R": (0, -65, -25),
        "Head": (-16, 0, 0),
        "Body": (-6, 0, -7),
        "Cape": (18, 0, 0),
    }
    return {
        "Idle": Clip(2, idle),
        "Walk": Clip(0.6, lambda t: waddle(t, 0)),
        "Run": Clip(0.4, lambda t: waddle(t, 1)),
        "Slash": keyed(
            0.5, GUARD, {0: {}, 0.2: cut(-50, -22), 0.5: cut(175, 16) | LUNGE, 0.68: cut(182, 20) | LUNGE, 1: {}}
        ),
        "Backslash": keyed(
            0.5,
            GUARD,
            {0: cut(175, 16), 0.18: cut(190, 18), 0.48: cut(-35, -16) | LUNGE, 0.68: cut(-45, -18) | LUNGE, 1: {}},
        ),
        "Whirl": keyed(
            0.8,
            GUARD,
            {
                0: cut(-35, -16),
                0.2: cut(-50, 0) | {"Root": (0, -40, 0), "Body:grow": squash(0.18)},
                0.62: spread | {"Root": (0, 440, 0), "Root:move": (0, 0.3, 0)},
                0.76: cut(90, 22) | {"Root": (0, 400, 0), "Body:grow": squash(0.2)},
                1: {"Root": (0, 360, 0)},
            },
        ),
        "Roll": keyed(
            0.5,
            GUARD,
            {
                0: ball_up,
                0.8: ball_up | {"Root": (360, 0, 0), "Root:move": (0, -0.08, 0)},
                1: {"Root": (360, 0, 0)},
            },
        ),
        "Hurt": keyed(
            0.33, GUARD, {0: {}, 0.25: both({"Body": (-24, 0, 0), "Head": (-22, 0, 0), "Wing.L": (0, 0, 5)}), 1: {}}
        ),
        "Fall": keyed(
            0.9,
            GUARD,
            {
                0: {},
                0.3: down | {"Root": (-50, 0, 0), "Root:move": (0, 0.4, -0.3)},
                0.6: down,
                0.75: down | {"Root:move": (0, -0.16, -0.5)},
                1: down,
            },
        ),
        "Cheer": Clip(
            0.8,
            lambda t: GUARD
            | salute
            | {
                "Root:move": (0, math.sin(t * math.pi) ** 2 * 0.22, 0),
                "Tail": (0, wave(2 * t) * 20, 0),
            },
        ),
    }


def make() -> None:
    save_creature("knight", head() + body() + cape() + limbs() + shield(), SKELETON, clips())
    save_prop("sword", sword())
