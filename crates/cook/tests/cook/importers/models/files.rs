//! Writes glTF and FBX files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytemuck::{Pod, cast_slice};

pub(super) const FLOAT: u32 = 5126;
pub(super) const SHORT: u32 = 5122;
pub(super) const UNSIGNED_BYTE: u32 = 5121;
pub(super) const UNSIGNED_SHORT: u32 = 5123;

/// From the origin to +X to +Y, so that it faces +Z.
pub(super) const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// One buffer, with its views and accessors. The rest of a file is given as text.
#[derive(Clone, Default)]
pub(super) struct Gltf {
    pub(super) buffer: Vec<u8>,
    views: Vec<String>,
    accessors: Vec<String>,
}

impl Gltf {
    /// Its accessor 0 is [`TRIANGLE`].
    pub(super) fn with_triangle() -> Self {
        let mut file = Self::default();
        file.floats(&TRIANGLE);
        file
    }

    /// `more` is further fields, each after a comma.
    pub(super) fn view<T: Pod>(&mut self, items: &[T], more: &str) -> usize {
        let (start, length) = (self.buffer.len(), size_of_val(items));
        self.views.push(format!(r#"{{"buffer": 0, "byteOffset": {start}, "byteLength": {length}{more}}}"#));
        self.buffer.extend(cast_slice(items));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    pub(super) fn accessor(&mut self, component: u32, width: usize, count: usize, more: &str) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            width => format!("VEC{width}"),
        };
        self.accessors
            .push(format!(r#"{{"componentType": {component}, "type": "{kind}", "count": {count}{more}}}"#));
        self.accessors.len() - 1
    }

    pub(super) fn array<T: Pod, const N: usize>(
        &mut self,
        component: u32,
        items: &[[T; N]],
        more: &str,
    ) -> usize {
        let view = self.view(items, "");
        self.accessor(component, N, items.len(), &format!(r#", "bufferView": {view}{more}"#))
    }

    pub(super) fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.array(FLOAT, items, "")
    }

    pub(super) fn indices(&mut self, indices: &[u16]) -> usize {
        self.array(UNSIGNED_SHORT, indices.as_chunks::<1>().0, "")
    }

    /// `uri` is that field and its comma, or nothing.
    pub(super) fn json(&self, uri: &str, rest: &str) -> String {
        let (length, views, accessors) =
            (self.buffer.len(), self.views.join(",\n"), self.accessors.join(",\n"));
        format!(
            "{{\"asset\": {{\"version\": \"2.0\"}},\n\"buffers\": [{{{uri}\"byteLength\": {length}}}],\n\
             \"bufferViews\": [{views}],\n\"accessors\": [{accessors}],\n{rest}}}"
        )
    }

    pub(super) fn text(&self, rest: &str) -> String {
        self.json(&format!(r#""uri": "{}", "#, data_uri(&self.buffer)), rest)
    }

    /// A file of one mesh, `Body`, with one primitive of these fields.
    pub(super) fn primitive(&self, fields: &str) -> String {
        self.text(&format!(
            r#""meshes": [{{"name": "Body", "primitives": [{{{fields}}}]}}], "nodes": [{{"mesh": 0}}]"#
        ))
    }

    pub(super) fn glb(&self, rest: &str) -> Vec<u8> {
        let mut json = self.json("", rest).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

pub(super) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}

/// A skinned, morphed and animated triangle with a material, a camera and a marker. Its top follows `Tip`.
pub(super) fn puppet() -> (Gltf, &'static str) {
    let mut file = Gltf::with_triangle();
    file.array(UNSIGNED_BYTE, &[[0_u8, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]], "");
    file.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]);
    let lowered = |y: f32| wigeon_core::math::Mat4::from_translation([0.0, -y, 0.0].into()).to_cols_array();
    file.floats(&[lowered(0.0), lowered(1.0)]);
    file.floats(&[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 2.0]]);
    file.floats(&[[0.0], [2.0]]);
    file.floats(&[[0.0, 1.0, 0.0], [4.0, 1.0, 0.0]]);
    file.floats(&[[0.0], [1.0]]);
    let rest = r#""scenes": [{"nodes": [0, 1, 4]}],
        "nodes": [
          {"name": "Skin", "mesh": 0, "skin": 0, "translation": [50, 0, 0]},
          {"name": "Root", "children": [2]},
          {"name": "Tip", "translation": [0, 1, 0], "children": [3]},
          {"name": "Hat", "translation": [0, 0.5, 0]},
          {"name": "Eye", "camera": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}],
        "materials": [{"name": "Felt"}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],
        "meshes": [{"name": "Body", "extras": {"targetNames": ["Lean"]}, "primitives": [
          {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 4}], "material": 0}]}],
        "animations": [{"name": "Wave",
          "samplers": [{"input": 5, "output": 6}, {"input": 5, "output": 7, "interpolation": "STEP"}],
          "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}},
                       {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]"#;
    (file, rest)
}

/// The right, up and front axes of an FBX file, each with its sign.
pub(super) type Axes = [(u8, i8); 3];
pub(super) const Y_UP: Axes = [(0, 1), (1, 1), (2, 1)];
pub(super) const Z_UP: Axes = [(0, 1), (2, 1), (1, -1)];

/// An ASCII FBX file. A connection is a child, its parent, and the parent's property if it has one.
pub(super) fn fbx(
    creator: &str,
    axes: Axes,
    centimetres: f32,
    objects: &str,
    links: &[(u32, u32, &str)],
) -> String {
    let axis = |(name, (axis, sign)): (&str, (u8, i8))| {
        format!(
            "P: \"{name}Axis\", \"int\", \"Integer\", \"\",{axis}\nP: \"{name}AxisSign\", \"int\", \"Integer\", \"\",{sign}\n"
        )
    };
    let axes: String = ["Coord", "Up", "Front"].into_iter().zip(axes).map(axis).collect();
    let link = |&(child, parent, property): &(u32, u32, &str)| match property {
        "" => format!("C: \"OO\",{child},{parent}\n"),
        _ => format!("C: \"OP\",{child},{parent}, \"{property}\"\n"),
    };
    let links: String = links.iter().map(link).collect();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{creator}\"\n}}\n\
         GlobalSettings: {{\nProperties70: {{\n{axes}P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",{centimetres}\n}}\n}}\n\
         Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"
    )
}

/// `properties` are vectors such as `Lcl Translation`.
pub(super) fn fbx_node(id: u32, name: &str, properties: &[(&str, [f32; 3])]) -> String {
    let property = |(name, [x, y, z]): &(&str, [f32; 3])| {
        format!("P: \"{name}\", \"Vector3D\", \"\", \"A\",{x},{y},{z}\n")
    };
    let properties: String = properties.iter().map(property).collect();
    format!("Model: {id}, \"Model::{name}\", \"Null\" {{\nProperties70: {{\n{properties}}}\n}}\n")
}

pub(super) fn fbx_array(name: &str, numbers: &[impl ToString]) -> String {
    let numbers: Vec<String> = numbers.iter().map(ToString::to_string).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", numbers.len(), numbers.join(","))
}

pub(super) fn fbx_triangle(id: u32, corners: [[f32; 3]; 3]) -> String {
    let arrays =
        fbx_array("Vertices", corners.as_flattened()) + &fbx_array("PolygonVertexIndex", &[0, 1, -3]);
    format!("Geometry: {id}, \"Geometry::\", \"Mesh\" {{\n{arrays}}}\n")
}

/// One curve, over a second, and its holder `id`. The curve is `id + 1`.
pub(super) fn fbx_curve(id: u32, values: [f32; 2]) -> String {
    const SECOND: i64 = 46_186_158_000;
    const LINEAR: i32 = 4;
    let keys = [
        fbx_array("KeyTime", &[0, SECOND]),
        fbx_array("KeyValueFloat", &values),
        fbx_array("KeyAttrFlags", &[LINEAR]),
        fbx_array("KeyAttrDataFloat", &[0; 4]),
        fbx_array("KeyAttrRefCount", &[2]),
    ];
    format!(
        "AnimationCurveNode: {id}, \"AnimCurveNode::\", \"\" {{\n}}\nAnimationCurve: {}, \"AnimCurve::\", \"\" {{\n{}}}\n",
        id + 1,
        keys.concat()
    )
}
