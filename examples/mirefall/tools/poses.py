"""Clips, as functions from a share of their length to a pose."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from shapes import Triple, right

# By `Bone` for degrees about X, Y and Z, by `Bone:move` for metres, and by `Bone:grow` for a change of scale.
Pose = dict[str, Triple]

STILL: Triple = (0, 0, 0)


@dataclass(frozen=True)
class Clip:
    seconds: float
    pose_at: Callable[[float], Pose]


def wave(share: float, lag: float = 0) -> float:
    return math.sin((share - lag) * math.tau)


def squash(amount: float) -> Triple:
    return amount / 2, -amount, amount / 2


def both(pose: Pose) -> Pose:
    """The pose, with the right side turned as the left is."""
    return {right(bone): (x, -y, -z) for bone, (x, y, z) in pose.items() if ".L" in bone} | pose


def keyed(seconds: float, rest: Pose, keys: dict[float, Pose]) -> Clip:
    """Eases from key to key. Each says how it differs from `rest`."""
    channels = sorted({channel for pose in [rest, *keys.values()] for channel in pose})

    def pose_at(share: float) -> Pose:
        start = max(at for at in keys if at <= share)
        end = min((at for at in keys if at > share), default=start)
        part = (share - start) / (end - start) if end > start else 0
        eased, one, other = part * part * (3 - 2 * part), rest | keys[start], rest | keys[end]
        pose: Pose = {}
        for channel in channels:
            x, y, z = (a + (b - a) * eased for a, b in zip(one.get(channel, STILL), other.get(channel, STILL)))
            pose[channel] = x, y, z
        return pose

    return Clip(seconds, pose_at)
