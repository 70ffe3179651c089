"""The boss: a bullfrog with a crown, and a piece of the ruin for a club."""

from colors import AMBER, CREAM, INK, LIME, MOSS, PLUM, REED, ROSE, STONE, TEAL, WOOD, mix
from export import Skeleton, save_creature
from foes import eye, toes
from poses import Clip, Pose, both, keyed, squash, wave
from shapes import Shape, around, ball, join, lathe, sheet, tube

SKIN = mix(TEAL, REED, 0.3)

SKELETON: Skeleton = {
    "Root": ("", (0, 0, 0)),
    "Body": ("Root", (0, 0.6, 0)),
    "Head": ("Body", (0, 2.3, -0.7)),
    "Arm.L": ("Body", (1.15, 1.95, 0)),
    "Hand.L": ("Arm.L", (1.75, 0.95, 0.35)),
    "Leg.L": ("Root", (0.8, 0.9, 0)),
}


def head() -> Shape:
    skull = lathe([(1.12, 2.3), (1.16, 2.42), (1, 2.75), (0.62, 3), (0.2, 3.06)], 12).paint(SKIN)
    skull = skull.paint(mix(ROSE, INK, 0.55), where=lambda p: p.y < 2.31).at(0, 0, 0.2)
    eyes = eye(0.29, SKIN).turn(y=16).at(0.58, 2.92, 0.8) + ball(0.05, 0.04, 0.04, 6).paint(INK).at(0.16, 2.64, 1.22)
    crown = lathe([(0.44, 0), (0.5, 0.22)], 10).paint(AMBER).paint(PLUM, where=lambda p: p.y > 0.2)
    point = lathe([(0.17, 0), (0.02, 0.42)], 4).scale(1, 1, 0.5).paint(AMBER) + ball(0.07, 0.07, 0.07, 6).paint(
        ROSE, "Glow"
    ).at(0, 0.45, 0)
    crown += join(point.turn(x=14).at(0, 0.18, 0.44).turn(y=at * 60) for at in range(6))
    return (skull + eyes.pair() + crown.turn(x=-6, z=-9).at(0.04, 3, 0.1)).on("Head")


def body() -> Shape:
    profile = [(0.5, 0.35), (1.1, 0.6), (1.38, 1.1), (1.34, 1.6), (1.14, 1.95), (1.22, 2.16), (1.2, 2.29)]
    trunk = lathe(profile, 12).bend(lambda p: (p.x, p.y, p.z + max(p.y - 1.6, 0) * 0.33)).paint(SKIN)
    trunk = trunk.paint(mix(LIME, CREAM, 0.4), where=lambda p: p.z > 0.75 and p.y < 2.18).paint(
        ROSE, where=lambda p: p.y > 2.28
    )
    tusks = join(
        lathe([(0.1, 0), (0.01, size)], 5).at(*around(yaw, 1.12, 2.27)).at(0, 0, 0.24)
        for yaw, size in [(18, 0.22), (42, 0.38)]
    )
    rows = [(1.68, 0.3), (1.62, 0.5), (1.5, 1.4), (1.2, 2.1)]
    mantle = sheet([[around(180 + at * 12, r + at % 2 * 0.09, y) for at in range(-6, 7)] for r, y in rows])
    mantle = mantle.paint(mix(PLUM, ROSE, 0.35)).paint(AMBER, where=lambda p: p.y < 0.5)
    ruff = join(
        ball(0.33, 0.27, 0.33, 6).at(*around(180 + at * 21, 1.2, 2.1)).paint(mix(MOSS, LIME, at % 2 * 0.3))
        for at in range(-5, 6)
    )
    chain = join(ball(0.1, 0.1, 0.08, 6).at(*around(at * 8, 1.33, 1.6 + at * at * 0.007)) for at in range(-7, 8)).paint(
        AMBER
    )
    jewel = ball(0.22, 0.25, 0.08).paint(AMBER).at(0, 1.36, 1.36) + ball(0.13, 0.16, 0.08, 6).paint(ROSE, "Glow").at(
        0, 1.36, 1.42
    )
    return (trunk + tusks.paint(CREAM).pair() + mantle + ruff + chain + jewel).on("Body")


def limbs() -> Shape:
    arm = tube(
        [(1.05, 1.95, 0, 0.34), (1.55, 1.6, 0, 0.33), (1.74, 1.2, 0.2, 0.25), (1.75, 0.95, 0.35, 0.25)], 8
    ).paint(SKIN)
    fist = ball(0.34, 0.32, 0.36).paint(mix(SKIN, LIME, 0.35)).at(1.75, 0.9, 0.38)
    leg = ball(0.48, 0.55, 0.6).paint(SKIN).at(0.92, 0.58, 0.1) + toes(mix(SKIN, LIME, 0.35), 0.62).turn(y=22).at(
        0.95, 0, 0.3
    )
    club = lathe([(0.11, -0.55), (0.14, 1.2)], 6).paint(WOOD)
    club += lathe(
        [(0.3, 1.05), (0.48, 1.15), (0.48, 1.35), (0.4, 1.4), (0.42, 2), (0.54, 2.08), (0.54, 2.3), (0.4, 2.38)]
    ).paint(STONE)
    club += lathe([(0.435, 1.62), (0.44, 1.76)]).paint(ROSE, "Glow")
    return (arm.on("Arm.L") + fist.on("Hand.L") + leg.on("Leg.L")).pair() + club.turn(x=90).at(-1.75, 0.9, 0.38).on(
        "Hand.R"
    )


def clips() -> dict[str, Clip]:
    rest: Pose = {"Arm.R": (-20, 0, 0), "Hand.R": (-35, -15, 0)}
    raised: Pose = {
        "Arm.R": (-140, -10, 0),
        "Hand.R": (48, -20, 0),
        "Body": (-16, -20, 0),
        "Head": (-12, 0, 0),
        "Arm.L": (-30, 0, 25),
    }
    smashed: Pose = {"Arm.R": (-55, 22, 0), "Hand.R": (52, 0, 0), "Body": (18, 24, 0), "Body:grow": squash(0.1)}
    roar: Pose = both({"Head": (-38, 0, 0), "Body": (-10, 0, 0), "Arm.L": (-30, 0, 55), "Body:grow": squash(-0.1)})
    crouch: Pose = {"Body:grow": squash(0.28), "Body": (10, 0, 0)}
    flying: Pose = roar | both({"Root:move": (0, 2.8, 0), "Leg.L": (45, 0, 0), "Head": (-12, 0, 0)})
    down: Pose = roar | {"Root": (-82, 0, 0), "Root:move": (0, 1.1, 0.4), "Hand.R": (60, -60, 0), "Head": (-20, 0, 0)}
    return {
        "Idle": Clip(1.6, lambda t: rest | {"Body:grow": squash(wave(t) * 0.03), "Head": (min(wave(t), 0) * 4, 0, 0)}),
        "Walk": Clip(
            1,
            lambda t: rest
            | {
                "Body": (5, wave(t) * 7, wave(t, 0.25) * 6),
                "Arm.L": (wave(t) * -22, 0, 0),
                "Leg.L:move": (0, max(wave(t, 0.25), 0) * 0.3, wave(t, 0.5) * 0.5),
                "Leg.R:move": (0, max(-wave(t, 0.25), 0) * 0.3, wave(t) * 0.5),
            },
        ),
        "Rise": keyed(
            2.6,
            rest,
            {0: {"Root:move": (0, -4, 0)}, 0.4: crouch, 0.55: roar, 0.85: roar | {"Head": (-44, 0, 0)}, 1: {}},
        ),
        "Smash": keyed(
            2, rest, {0: {}, 0.3: raised, 0.48: raised | {"Body": (-22, -26, 0)}, 0.55: smashed, 0.8: smashed, 1: {}}
        ),
        "Leap": keyed(
            2.4,
            rest,
            {0: {}, 0.25: crouch, 0.45: flying, 0.52: flying, 0.6: crouch | smashed, 0.82: crouch | smashed, 1: {}},
        ),
        "Roar": keyed(2, rest, {0: {}, 0.25: crouch, 0.38: roar, 0.8: roar | {"Head": (-44, 0, 0)}, 1: {}}),
        "Die": keyed(
            2.4,
            rest,
            {
                0: {},
                0.15: roar,
                0.35: roar | {"Root": (8, 0, 6)},
                0.55: down,
                0.62: down | {"Root:move": (0, 1.35, 0.4)},
                0.7: down,
                1: down,
            },
        ),
    }


def make() -> None:
    save_creature("king", head() + body() + limbs(), SKELETON, clips())
