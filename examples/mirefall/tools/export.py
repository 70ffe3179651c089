"""Makes Blender's meshes, armatures and actions of shapes and clips, and saves them as glTF."""

from pathlib import Path

import bpy
from mathutils import Matrix, Vector

from poses import Clip
from shapes import Shape, Triple, euler, right

MODELS = Path(__file__).parent.parent / "assets" / "models"
FRAMES_A_SECOND = 30
# Blender has Z up. An upright bone there has the game's axes, so poses need no such turn.
TO_BLENDER = euler((90, 0, 0)).to_matrix().to_4x4()

# Each bone's parent and place. One whose name ends in `.L` has a twin.
Skeleton = dict[str, tuple[str, Triple]]


def begin() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAMES_A_SECOND


def mesh_of(name: str, shape: Shape) -> bpy.types.Mesh:
    # Blender 3.4 scrambles the colours of corners as it exports them, so they go on the points.
    mesh, shape = bpy.data.meshes.new(name), shape.split_by_color()
    mesh.from_pydata([TO_BLENDER @ it for it in shape.points], [], [it.corners for it in shape.faces])
    materials = sorted({face.material for face in shape.faces})
    for material in materials:
        mesh.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
    colors = mesh.color_attributes.new("Color", "BYTE_COLOR", "POINT")
    mesh.color_attributes.active_color, mesh.color_attributes.render_color_index = colors, 0
    for polygon, face in zip(mesh.polygons, shape.faces):
        polygon.material_index = materials.index(face.material)
        for point in face.corners:
            colors.data[point].color_srgb = (*face.color, 1)
    return mesh


def place(name: str, data: bpy.types.ID, at: Vector = (0, 0, 0), yaw: float = 0, size: float = 1) -> bpy.types.Object:
    placed = bpy.data.objects.new(name, data)
    pose = Matrix.LocRotScale(Vector(at), euler((0, yaw, 0)), (size, size, size))
    placed.matrix_world = TO_BLENDER @ pose @ TO_BLENDER.inverted()
    bpy.context.scene.collection.objects.link(placed)
    return placed


def save(name: str) -> None:
    # With no normals in the file, a model is flat-shaded, and a third of the size.
    bpy.ops.export_scene.gltf(
        filepath=str(MODELS / f"{name}.glb"),
        export_normals=False,
        export_texcoords=False,
        export_force_sampling=False,
    )


def save_prop(name: str, shape: Shape) -> None:
    begin()
    place(name, mesh_of(name, shape))
    save(name)


def save_creature(name: str, shape: Shape, skeleton: Skeleton, clips: dict[str, Clip]) -> None:
    begin()
    rig, skin = armature_of(skeleton), place(name, mesh_of(name, shape))
    groups = {bone.name: skin.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
    for point, weights in enumerate(shape.split_by_color().weights):
        for bone, weight in weights.items():
            groups[bone].add([point], weight, "REPLACE")
    skin.parent = skin.modifiers.new("Skin", "ARMATURE").object = rig
    for title, clip in clips.items():
        rig.animation_data_create().nla_tracks.new().strips.new(title, 0, action_of(title, clip))
        rig.animation_data.nla_tracks[-1].name = title
    save(name)


def armature_of(skeleton: Skeleton) -> bpy.types.Object:
    rig = bpy.context.view_layer.objects.active = place("Rig", bpy.data.armatures.new("Rig"))
    twins = {right(bone): (right(parent), (-x, y, z)) for bone, (parent, (x, y, z)) in skeleton.items() if ".L" in bone}
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head) in (skeleton | twins).items():
        bone = rig.data.edit_bones.new(name)
        bone.head = TO_BLENDER @ Vector(head)
        bone.tail, bone.parent = bone.head + Vector((0, 0, 0.1)), rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def action_of(title: str, clip: Clip) -> bpy.types.Action:
    action, last = bpy.data.actions.new(title), round(clip.seconds * FRAMES_A_SECOND)
    action.id_root = "OBJECT"
    poses = [clip.pose_at(frame / last) for frame in range(last + 1)]
    for channel in poses[0]:
        bone, _, kind = channel.partition(":")
        path, convert = {
            "": ("rotation_quaternion", lambda it: euler(it).to_quaternion()),
            "move": ("location", Vector),
            "grow": ("scale", lambda it: Vector(it) + Vector((1, 1, 1))),
        }[kind]
        for index, values in enumerate(zip(*(convert(pose[channel]) for pose in poses))):
            curve = action.fcurves.new(f'pose.bones["{bone}"].{path}', index=index, action_group=bone)
            for frame, value in enumerate(values):
                curve.keyframe_points.insert(frame, value).interpolation = "LINEAR"
    return action
