"""The level: a round, sunken court, and the marsh about it. Meshes named `UCX_…` become its colliders."""

import random

from bpy.types import Mesh
from mathutils import Vector, noise

import props
from colors import CREAM, DEEP_TEAL, INK, MOSS, PLUM, STONE, TEAL, mix
from export import begin, mesh_of, place, save, save_prop
from shapes import Shape, around, ball, block, join, lathe, slab

RADIUS = 14
WATER = -0.1
# Where flagstones are missing. `ruin.scene.json` has the foes rise from these.
POOLS = [Vector(it) for it in [(-9, 0, -6), (9, 0, -6), (-9.5, 0, 5), (9.5, 0, 5), (0, 0, -9.5)]]


def flagstones(rng: random.Random) -> Shape:
    shape = lathe([(1.15, -0.3), (1.15, -0.04), (1.1, 0)], 12).paint(mix(STONE, CREAM, 0.3))
    for ring in range(1, 13):
        inner, outer, count = ring * 1.15 + 0.04, ring * 1.15 + 1.13, 5 + ring * 4
        for at in range(count):
            start, gap = (at + ring * 0.37) * 360 / count, 1.6 / outer
            end, middle = start + 360 / count, around(start + 180 / count, inner + 0.55)
            from_pool = min((middle - pool).length for pool in POOLS)
            if from_pool < 1.7:
                continue
            corners = [around(start + gap, inner), around(start + gap, outer), around((start + end) / 2, outer)]
            corners += [around(end - gap, outer), around(end - gap, inner)]
            damp = min(
                max(noise.noise(middle * 0.22) * 1.5 + (ring - 7) * 0.06 + max(3.4 - from_pool, 0) * 0.3, 0), 0.85
            )
            color = mix(props.stone_color(rng), CREAM if ring == 3 else DEEP_TEAL, 0.3 if ring in (2, 3, 4) else 0.15)
            stone = slab([(it.x, it.z) for it in corners], 0.3, 0.045).roughen(0.014, rng)
            shape += stone.at(0, -0.3 - rng.uniform(0, 0.025), 0).paint(mix(color, MOSS, damp * 0.75))
    return shape


class Level:
    def __init__(self) -> None:
        self.rng = random.Random(7)
        self.count = 0

    def put(self, kind: Mesh, at: Vector, yaw: float | None = None, size: float = 1) -> None:
        self.count += 1
        place(f"{kind.name}{self.count}", kind, at, self.rng.uniform(0, 360) if yaw is None else yaw, size)

    def solid(self, size: tuple[float, float, float], at: Vector, yaw: float = 0) -> None:
        self.put(mesh_of("UCX_Stone", block(*size).at(0, size[1] / 2, 0)), at, yaw)

    def court(self) -> None:
        rng = self.rng
        place("Flagstones", mesh_of("Flagstones", flagstones(rng)))
        self.solid((RADIUS * 2 + 2, 1, RADIUS * 2 + 2), Vector((0, -1, 0)))
        low = [mesh_of("Parapet", props.wall(rng, it)) for it in ([2, 2, 1, 2], [1, 2, 2, 1], [2, 1, 1, 1])]
        high = [mesh_of("Wall", props.wall(rng, it)) for it in ([3, 6, 7, 5], [6, 5, 3, 2])]
        arches = [mesh_of("Arch", props.arch(rng, stones)) for stones in (9, 4)]
        for at, part in enumerate("..#.a...A.#A#.A..#.a#."):
            yaw, middle = at * 360 / 22, around(at * 360 / 22, RADIUS)
            self.solid((4.4, 3 if part == "#" else 1.1, 0.9), middle, yaw)
            self.put(high[at % 2] if part == "#" else low[2 if part != "." else at % 3], middle, yaw + 180)
            if part in "Aa":
                size = 1.45 if at == 11 else 1
                self.put(arches[part == "a"], around(yaw, RADIUS + 0.5), yaw + 180, size)
                for side in (-2, 2):
                    self.solid(
                        (1.2 * size, 4 * size, 1.2 * size),
                        around(yaw, RADIUS + 0.5) + around(yaw + 90, side * size),
                        yaw,
                    )

    def obstacles(self) -> None:
        for x, z, yaw, courses in [(-6.6, 2.6, 70, [2, 3, 3, 2]), (6.6, 2.6, 110, [1, 3, 2, 2])]:
            self.put(mesh_of("Wall", props.wall(self.rng, courses)), Vector((x, 0, z)), yaw)
            self.solid((4.2, 1.6, 0.9), Vector((x, 0, z)), yaw)
        for x, z, drums in [(-5.2, -5.6, 4), (5.2, -5.6, 2), (-4.4, 8, 1), (4.4, 8, 2)]:
            self.put(mesh_of("Pillar", props.pillar(self.rng, drums)), Vector((x, 0, z)), 20)
            self.solid((1.3, 0.3 + drums * 0.9, 1.3), Vector((x, 0, z)), 20)

    def undergrowth(self) -> None:
        rng = self.rng
        grass, rubble = mesh_of("Grass", props.blades(rng, 9, 0.42, 0.18)), mesh_of("Rubble", props.rubble(rng))
        reeds, lilies = mesh_of("Reeds", props.reeds(rng)), mesh_of("Lilies", props.lilies(rng))
        toadstools = mesh_of("Toadstools", props.toadstools())
        for kind, count, nearest, farthest, y in [
            (grass, 50, 12.2, 13.4, 0),
            (grass, 26, 4, 12, 0),
            (rubble, 16, 12.6, 13.2, 0),
            (toadstools, 14, 12.8, 13.3, 0),
            (reeds, 56, 15.3, 18, WATER),
            (reeds, 30, 19, 32, WATER),
            (lilies, 30, 16.5, 28, WATER),
        ]:
            for at in range(count):
                self.put(
                    kind,
                    around((at + rng.random()) * 360 / count, rng.uniform(nearest, farthest), y),
                    size=rng.uniform(0.8, 1.35),
                )
        for pool in POOLS:
            self.put(lilies, pool + around(rng.uniform(0, 360), 0.6, WATER), size=0.6)
            self.put(reeds, pool * 1.17, size=0.55)
            for _ in range(5):
                self.put(grass, pool + around(rng.uniform(0, 360), 2), size=1.2)

    def marsh(self) -> None:
        rng = self.rng
        willows = [mesh_of("Willow", props.willow(rng)) for _ in range(2)]
        bank = mesh_of("Bank", ball(3.4, 0.7, 2.8).roughen(0.15, rng).paint(mix(MOSS, DEEP_TEAL, 0.5)))
        for at, yaw in enumerate([12, 48, 76, 104, 128, 150, 222, 246, 275, 305, 338, 30, 90, 140, 165, 232, 262, 320]):
            spot, size = around(yaw, rng.uniform(22, 27) if at < 11 else rng.uniform(36, 46), WATER), rng.uniform(
                1, 1.35
            )
            self.put(willows[at % 2], spot, size=size)
            self.put(bank, spot, size=size)
        stump, tower = mesh_of("Stump", props.pillar(rng, 3)), mesh_of("Tower", props.tower(rng))
        for far in (20, 25, 30):
            for x in (-3.6, 3.6):
                self.put(stump, Vector((x, rng.uniform(-1.6, -0.4), -far)))
        self.put(tower, around(203, 44), 20)
        self.put(tower, around(60, 52, -2), 240)
        hills = join(
            ball(22, rng.uniform(4, 10), 16, 10)
            .roughen(0.8, rng)
            .turn(y=at * 24)
            .at(*around(at * 24, rng.uniform(85, 105)))
            for at in range(15)
        )
        place("Hills", mesh_of("Hills", hills.paint(mix(mix(TEAL, PLUM, 0.6), INK, 0.4))))


def make() -> None:
    begin()
    level = Level()
    level.court()
    level.obstacles()
    level.undergrowth()
    level.marsh()
    save("ruin")
    save_prop("lantern", props.lantern())
    save_prop("bell_frame", props.bell_frame())
    save_prop("bell", props.bell())
