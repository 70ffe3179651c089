"""Flat-shaded shapes, in the game's axes: +Y is up, a creature faces +Z, and its left is +X."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import bmesh
from mathutils import Euler, Vector

from colors import CREAM, Color

Triple = tuple[float, float, float]


class Point(NamedTuple):
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class Face:
    corners: tuple[int, ...]
    color: Color = CREAM
    material: str = "Paint"


@dataclass(frozen=True)
class Shape:
    """Each method gives a changed copy. `weights` holds each point's bones."""

    points: tuple[Vector, ...] = ()
    faces: tuple[Face, ...] = ()
    weights: tuple[dict[str, float], ...] = ()

    def __add__(self, other: Shape) -> Shape:
        first = len(self.points)
        faces = (replace(face, corners=tuple(first + at for at in face.corners)) for face in other.faces)
        return Shape(self.points + other.points, self.faces + tuple(faces), self.weights + other.weights)

    def bend(self, move: Callable[[Vector], Vector]) -> Shape:
        return replace(self, points=tuple(Vector(move(point)) for point in self.points))

    def at(self, x: float, y: float, z: float) -> Shape:
        return self.bend(lambda point: point + Vector((x, y, z)))

    def turn(self, x: float = 0, y: float = 0, z: float = 0) -> Shape:
        rotation = euler((x, y, z)).to_matrix()
        return self.bend(lambda point: rotation @ point)

    def scale(self, x: float, y: float, z: float) -> Shape:
        return self.bend(lambda point: point * Vector((x, y, z)))

    def roughen(self, metres: float, rng: random.Random) -> Shape:
        return self.bend(lambda point: point + Vector([rng.uniform(-metres, metres) for _ in "xyz"]))

    def paint(self, color: Color, material: str = "Paint", where: Callable[[Point], bool] = lambda _: True) -> Shape:
        """Paints the faces whose middles are `where`."""

        def painted(face: Face) -> Face:
            middle = sum((self.points[at] for at in face.corners), Vector()) / len(face.corners)
            return Face(face.corners, color, material) if where(Point(*middle)) else face

        return replace(self, faces=tuple(map(painted, self.faces)))

    def on(self, bone: str) -> Shape:
        return replace(self, weights=tuple({bone: 1.0} for _ in self.points))

    def between(self, one: str, other: str, share: Callable[[Point], float]) -> Shape:
        """Skins it to two bones, of which `other` has `share`."""
        shares = (min(max(share(Point(*point)), 0.0), 1.0) for point in self.points)
        return replace(self, weights=tuple({one: 1 - it, other: it} for it in shares))

    def split_by_color(self) -> Shape:
        """The same, with no point shared by faces of different colours."""
        kept = dict.fromkeys((at, face.color) for face in self.faces for at in face.corners)
        index = {key: new for new, key in enumerate(kept)}
        faces = (replace(face, corners=tuple(index[at, face.color] for at in face.corners)) for face in self.faces)
        points, weights = zip(*((self.points[at], self.weights[at]) for at, _ in kept))
        return Shape(points, tuple(faces), weights)

    def pair(self) -> Shape:
        """This left side, and the right side to match."""
        faces = tuple(replace(face, corners=face.corners[::-1]) for face in self.faces)
        weights = tuple({right(bone): it for bone, it in each.items()} for each in self.weights)
        return self + Shape(self.scale(-1, 1, 1).points, faces, weights)


def right(bone: str) -> str:
    return bone.replace(".L", ".R")


def euler(degrees: Triple) -> Euler:
    """About Z, then X, then Y, as in a scene."""
    return Euler([math.radians(it) for it in degrees], "ZXY")


def join(shapes: Iterable[Shape]) -> Shape:
    return sum(shapes, Shape())


def sheet(rows: Sequence[Sequence[Vector]], closed: bool = False) -> Shape:
    """Quads between rows of points. If `closed`, each row is a ring, and the ends are capped."""
    count = len(rows[0])
    faces: list[tuple[int, ...]] = [
        (row + at, row + (at + 1) % count, row + count + (at + 1) % count, row + count + at)
        for row in range(0, (len(rows) - 1) * count, count)
        for at in range(count if closed else count - 1)
    ]
    points = tuple(Vector(point) for row in rows for point in row)
    if closed:
        faces += [tuple(reversed(range(count))), tuple(range(len(points) - count, len(points)))]
    return Shape(points, tuple(map(Face, faces)), tuple({} for _ in points))


def around(degrees: float, radius: float, y: float = 0) -> Vector:
    """A point of a level circle, from +Z towards +X."""
    return Vector((math.sin(math.radians(degrees)) * radius, y, math.cos(math.radians(degrees)) * radius))


def lathe(profile: Sequence[tuple[float, float]], sides: int = 8) -> Shape:
    """Turns (radius, height) pairs, from the bottom up, about Y."""
    return sheet([[around((at + 0.5) * 360 / sides, r, y) for at in range(sides)] for r, y in profile], True)


def ball(x: float, y: float, z: float, sides: int = 8) -> Shape:
    rings = sides // 2 + 1
    angles = [(ring + 0.5) / rings * math.pi for ring in range(rings)]
    return lathe([(math.sin(it), -math.cos(it)) for it in angles], sides).scale(x, y, z)


def tube(path: Sequence[tuple[float, float, float, float]], sides: int = 6) -> Shape:
    """A limb through points, each with its radius."""
    middles = [Vector(it[:3]) for it in path]
    rings, up, frame = [], Vector((0, 1, 0)), euler((0, 0, 0)).to_quaternion()
    for at, middle in enumerate(middles):
        way = middles[min(at + 1, len(path) - 1)] - middles[max(at - 1, 0)]
        frame = (frame @ up).rotation_difference(way) @ frame
        rings.append([middle + frame @ around(side * 360 / sides, path[at][3]) for side in range(sides)])
    return sheet(rings, True)


def slab(outline: Sequence[tuple[float, float]], height: float, bevel: float = 0.0) -> Shape:
    """Raises an outline of (x, z), which runs from +Z towards +X, and chamfers its top."""
    base = [Vector((x, 0, z)) for x, z in outline]
    middle, up = sum(base, Vector()) / len(base), Vector((0, 1, 0))
    top = [point + (middle - point).normalized() * bevel * 1.4 + up * height for point in base]
    return sheet([base, [point + up * (height - bevel) for point in base], top] if bevel else [base, top], True)


def block(x: float, y: float, z: float, bevel: float = 0.0) -> Shape:
    """A centred box with chamfered edges."""
    mesh = bmesh.new()
    bmesh.ops.create_cube(mesh, size=1)
    bmesh.ops.scale(mesh, vec=(x, y, z), verts=mesh.verts)
    if bevel:
        bmesh.ops.bevel(mesh, geom=mesh.edges[:], offset=bevel, affect="EDGES")
    # The bevel's order follows memory addresses, and the exported bytes must not.
    places = {vertex: tuple(round(it, 5) for it in vertex.co) for vertex in mesh.verts}
    points = sorted(places.values())
    loops = [[points.index(places[vertex]) for vertex in face.verts] for face in mesh.faces]
    faces = sorted(tuple(it[it.index(min(it)) :] + it[: it.index(min(it))]) for it in loops)
    return Shape(tuple(map(Vector, points)), tuple(map(Face, faces)), tuple({} for _ in points))
