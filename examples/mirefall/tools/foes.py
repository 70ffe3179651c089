"""The marsh creatures. They have the same clips, so one state machine serves them all."""

from colors import AMBER, CHESTNUT, CREAM, DEEP_TEAL, INK, LIME, MAUVE, PLUM, REED, ROSE, TEAL, Color, mix
from export import Skeleton, save_creature
from poses import Clip, Pose, both, keyed, squash, wave
from shapes import Shape, around, ball, block, join, lathe, tube


def eye(size: float, lid: Color, glow: Color = AMBER) -> Shape:
    """A glowing left eye under a scowling lid, looking along +Z."""
    hood = lathe([(1.16, 0.25), (0.95, 0.8), (0.4, 1.15)]).paint(lid).turn(x=-12, z=22)
    pupil = block(0.95, 0.3, 0.3).paint(INK).at(0, -0.05, 0.86)
    return (ball(1, 1, 1).paint(glow, "Glow") + hood + pupil).scale(size, size, size)


def toes(color: Color, size: float) -> Shape:
    foot = join(ball(0.3, 0.28, 0.8, 6).at(0, 0.25, 0.55).turn(y=yaw) for yaw in (-35, 0, 35))
    return foot.scale(size, size, size).paint(color)


def common_clips(height: float) -> dict[str, Clip]:
    flat: Pose = {"Root": (0, 0, 180), "Root:move": (0, height * 0.8, -0.5)}
    return {
        "Idle": Clip(1.2, lambda t: {"Body:grow": squash(wave(t) * 0.04)}),
        "Rise": keyed(
            0.9,
            {},
            {
                0: {"Root:move": (0, -height * 1.3, 0)},
                0.55: {"Root:move": (0, 0.5, 0), "Body:grow": squash(-0.2)},
                0.78: {"Body:grow": squash(0.25)},
                1: {},
            },
        ),
        "Hurt": keyed(
            0.4,
            {},
            {0: {}, 0.2: {"Body": (-25, 0, 8), "Body:grow": squash(0.25)}, 0.6: {"Body:grow": squash(-0.1)}, 1: {}},
        ),
        "Die": keyed(
            1, {}, {0: {}, 0.2: {"Root": (0, 0, 100), "Root:move": (0.3, height * 1.2, -0.3)}, 0.42: flat, 1: flat}
        ),
    }


def toad() -> None:
    back = lathe([(0.5, 0.42), (0.52, 0.48), (0.45, 0.64), (0.28, 0.76), (0.08, 0.8)], 10).scale(1, 1, 1.08).paint(REED)
    back = back.paint(mix(ROSE, INK, 0.5), where=lambda p: p.y < 0.43)
    warts = join(
        ball(size, size * 0.6, size, 6).at(*around(yaw, radius, y)).paint(TEAL)
        for yaw, radius, y, size in [
            (180, 0.2, 0.78, 0.1),
            (130, 0.38, 0.69, 0.08),
            (225, 0.39, 0.68, 0.09),
            (175, 0.48, 0.63, 0.08),
        ]
    )
    belly = (
        lathe([(0.2, 0.08), (0.42, 0.17), (0.52, 0.34), (0.53, 0.41)], 10).scale(1, 1, 1.1).paint(mix(REED, TEAL, 0.5))
    )
    belly = belly.paint(LIME, where=lambda p: p.z > 0.1).paint(ROSE, where=lambda p: p.y > 0.4)
    fangs = lathe([(0.045, 0), (0.005, 0.14)], 5).paint(CREAM).at(0.24, 0.4, 0.48)
    arm = tube([(0.36, 0.32, 0.26, 0.09), (0.46, 0.17, 0.3, 0.07), (0.4, 0.03, 0.36, 0.06)]).paint(REED) + toes(
        LIME, 0.16
    ).at(0.4, 0, 0.36)
    leg = ball(0.17, 0.23, 0.29).paint(REED).turn(x=-25).at(0.5, 0.27, -0.2) + toes(LIME, 0.24).turn(y=35).at(
        0.56, 0, -0.16
    )
    shape = (back + warts + eye(0.15, REED).turn(y=18).at(0.25, 0.76, 0.28).pair()).on("Head")
    shape += (belly + (fangs + arm).pair()).on("Body") + leg.on("Leg.L").pair()
    skeleton: Skeleton = {
        "Root": ("", (0, 0, 0)),
        "Body": ("Root", (0, 0.1, -0.1)),
        "Head": ("Body", (0, 0.42, -0.42)),
        "Leg.L": ("Body", (0.45, 0.35, -0.15)),
    }
    crouch: Pose = {"Body:grow": squash(0.2)}
    airborne: Pose = both(
        {"Root:move": (0, 0.38, 0), "Body": (-14, 0, 0), "Leg.L": (70, 0, 0), "Body:grow": squash(-0.12)}
    )
    save_creature(
        "toad",
        shape,
        skeleton,
        common_clips(0.9)
        | {
            "Walk": keyed(0.5, {}, {0: crouch, 0.45: airborne, 0.8: {"Body": (10, 0, 0)}, 1: crouch}),
            "Attack": keyed(
                1,
                {},
                {
                    0: {},
                    0.42: {"Body:grow": squash(0.3), "Root:move": (0, 0, -0.25), "Head": (-18, 0, 0)},
                    0.53: airborne | {"Root:move": (0, 0.35, 0.5), "Head": (-42, 0, 0)},
                    0.62: crouch | {"Root:move": (0, 0, 0.7), "Body": (12, 0, 0)},
                    1: {},
                },
            ),
        },
    )


def crayfish() -> None:
    shell, dark = mix(ROSE, CHESTNUT, 0.45), mix(ROSE, PLUM, 0.6)
    trunk = (
        ball(0.46, 0.42, 0.62, 10)
        .paint(shell)
        .paint(mix(CREAM, ROSE, 0.3), where=lambda p: p.y < -0.15)
        .turn(x=-18)
        .at(0, 0.62, 0)
    )
    spikes = join(
        lathe([(0.1, 0), (0.01, 0.24)], 5).turn(x=-20).at(0, 0.98 - at * at * 0.035, 0.15 - at * 0.22)
        for at in range(3)
    ).paint(CREAM)
    stalk = tube([(0.14, 0.85, 0.38, 0.05), (0.2, 1.08, 0.46, 0.04)]).paint(dark) + eye(0.1, shell, LIME).at(
        0.2, 1.12, 0.47
    )
    feeler = tube(
        [(0.08, 0.78, 0.56, 0.025), (0.3, 1, 0.85, 0.02), (0.55, 1.45, 0.7, 0.016), (0.7, 1.6, 0.3, 0.006)], 4
    ).paint(AMBER)
    tail = join(
        ball(0.38 - at * 0.06, 0.28 - at * 0.05, 0.22)
        .at(0, 0.45 - at * 0.1, -0.52 - at * 0.22)
        .paint(shell if at % 2 else dark)
        for at in range(3)
    )
    tail += join(
        ball(0.11, 0.04, 0.24, 6).at(0, 0, -0.2).turn(x=15, y=yaw).at(0, 0.18, -1.05).paint(shell)
        for yaw in (-40, 0, 40)
    )
    arm = tube([(0.35, 0.6, 0.25, 0.09), (0.68, 0.5, 0.35, 0.08), (0.7, 0.58, 0.6, 0.11)]).paint(dark)
    claw = tube(
        [
            (0.7, 0.58, 0.5, 0.1),
            (0.74, 0.6, 0.72, 0.27),
            (0.78, 0.62, 0.98, 0.21),
            (0.72, 0.62, 1.22, 0.11),
            (0.58, 0.62, 1.4, 0.01),
        ],
        7,
    )
    claw += tube([(0.6, 0.6, 0.8, 0.12), (0.42, 0.6, 1.02, 0.09), (0.44, 0.6, 1.28, 0.01)])
    claw = claw.paint(shell).paint(CREAM, where=lambda p: p.z > 1.2 or (p.z > 1.08 and p.x < 0.5))
    legs = join(
        tube([(0.3, 0.45, z, 0.06), (0.66, 0.42, z * 1.4, 0.055), (0.8, 0, z * 1.7, 0.015)], 5)
        for z in (0.08, -0.14, -0.36)
    )
    shape = (trunk + spikes + (stalk + feeler).pair()).on("Body") + tail.on("Tail")
    shape += ((arm + claw).on("Claw.L") + legs.paint(dark).on("Legs.L")).pair()
    skeleton: Skeleton = {
        "Root": ("", (0, 0, 0)),
        "Body": ("Root", (0, 0.4, -0.3)),
        "Tail": ("Root", (0, 0.45, -0.4)),
        "Claw.L": ("Body", (0.35, 0.6, 0.25)),
        "Legs.L": ("Root", (0.3, 0.45, -0.14)),
    }
    slammed: Pose = both({"Body": (10, 0, 0), "Claw.L": (12, -18, 0), "Root:move": (0, 0, 0.45)})
    save_creature(
        "crayfish",
        shape,
        skeleton,
        common_clips(1.2)
        | {
            "Walk": Clip(
                0.4,
                lambda t: {
                    "Body": (0, wave(t) * 4, wave(t, 0.25) * 4),
                    "Tail": (0, wave(t, 0.2) * -12, 0),
                    "Claw.L": (-12 + wave(t) * 7, 0, 0),
                    "Claw.R": (-12 - wave(t) * 7, 0, 0),
                    "Legs.L": (0, wave(t) * 20, max(wave(t, 0.25), 0) * 16),
                    "Legs.R": (0, wave(t) * 20, min(wave(t, 0.25), 0) * 16),
                },
            ),
            "Attack": keyed(
                1.6,
                {},
                {
                    0: {},
                    0.3: both({"Body": (-24, 0, 0), "Claw.L": (-55, 22, 0)}),
                    0.53: both({"Body": (-32, 0, 0), "Claw.L": (-70, 25, 0)}),
                    0.6: slammed,
                    0.8: slammed,
                    1: {},
                },
            ),
        },
    )


def spitcap() -> None:
    stem = lathe([(0.2, 0.12), (0.33, 0.24), (0.32, 0.5), (0.22, 0.95)], 10).paint(mix(CREAM, MAUVE, 0.2))
    face = eye(0.075, mix(CREAM, MAUVE, 0.5), ROSE).turn(y=20).at(0.125, 0.62, 0.255).pair() + ball(
        0.06, 0.07, 0.04, 6
    ).paint(INK).at(0, 0.42, 0.3)
    cap = lathe(
        [(0.2, 0.86), (0.62, 0.84), (0.66, 0.93), (0.52, 1.17), (0.28, 1.36), (0.12, 1.44), (0.16, 1.56)], 10
    ).paint(mix(PLUM, MAUVE, 0.3))
    cap = cap.paint(mix(DEEP_TEAL, MAUVE, 0.4), where=lambda p: p.y < 0.86).paint(LIME, "Glow", lambda p: p.y > 1.55)
    spots = join(
        ball(size, 0.035, size, 6).turn(x=tilt).at(0, y, radius).turn(y=yaw + at * 72)
        for at in range(5)
        for yaw, radius, y, tilt, size in [(0, 0.56, 1.06, 58, 0.1), (36, 0.38, 1.27, 38, 0.07)]
    ).paint(LIME, "Glow")
    foot = ball(0.12, 0.1, 0.19).paint(mix(CREAM, MAUVE, 0.55)).at(0.17, 0.08, 0.06)
    shape = (
        (stem + face).between("Body", "Cap", lambda p: (p.y - 0.7) * 4)
        + (cap + spots).turn(x=-8).at(0, 0, 0.1).on("Cap")
        + foot.on("Foot.L").pair()
    )
    skeleton: Skeleton = {
        "Root": ("", (0, 0, 0)),
        "Body": ("Root", (0, 0.12, 0)),
        "Cap": ("Body", (0, 0.85, 0)),
        "Foot.L": ("Root", (0.17, 0.1, 0)),
    }
    save_creature(
        "spitcap",
        shape,
        skeleton,
        common_clips(1.5)
        | {
            "Walk": Clip(
                0.5,
                lambda t: {
                    "Body": (6, 0, wave(t) * 9),
                    "Cap": (0, 0, wave(t, 0.2) * 10),
                    "Foot.L:move": (0, max(wave(t), 0) * 0.12, wave(t, 0.25) * 0.18),
                    "Foot.R:move": (0, max(-wave(t), 0) * 0.12, wave(t, 0.25) * -0.18),
                },
            ),
            "Attack": keyed(
                1.3,
                {},
                {
                    0: {},
                    0.52: {"Body:grow": squash(0.35), "Cap:grow": (0.2, 0.3, 0.2), "Body": (-12, 0, 0)},
                    0.62: {"Body:grow": squash(-0.3), "Cap:grow": (-0.15, 0, -0.15), "Body": (16, 0, 0)},
                    0.8: {"Body:grow": squash(0.1)},
                    1: {},
                },
            ),
        },
    )


def make() -> None:
    toad()
    crayfish()
    spitcap()
