"""Makes every model. It runs inside Blender."""

import bpy

import foes
import king
import knight
import ruin

print("Modelling with Blender", bpy.app.version_string)
for maker in (knight, foes, king, ruin):
    maker.make()
