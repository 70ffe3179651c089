//! OBJ files and their libraries.

use wigeon_assets::kinds::Texture;
use wigeon_core::math::{Vec3, vec2};
use wigeon_model::{BlendMode, Material};

use super::materials::png;
use super::*;

const PAINTED: &str = "mtllib paint.mtl\no Sign\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl Paint\nf 1/1 2/2 3/3\n";

fn painted_with(lines: &str, pictures: &[(&str, &[u8])]) -> Imported {
    let library = format!("newmtl Paint\nKd 1 1 1\n{lines}\n");
    Imported::from_files(
        &[&[("sign.obj", PAINTED.as_bytes()), ("paint.mtl", library.as_bytes())], pictures].concat(),
        "",
    )
}

fn pictures_of(material: &Material) -> Vec<&str> {
    material.textures.iter().filter_map(|slot| Some(slot.texture.path()?.as_str())).collect()
}

#[test]
fn a_concave_face_with_negative_indices_is_cut_into_triangles_that_cover_it() {
    let arrow = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf -4 -3 -2 -1";
    assert_eq!(facings(&Imported::new("arrow.obj", arrow, "").mesh()), [Vec3::Z; 2]);
}

#[test]
fn uvs_start_at_the_top_and_any_encoding_reads_alike() {
    let clean = painted_with("", &[]);
    assert_eq!(clean.mesh().vertices()[0].uv, vec2(0.0, 1.0));
    let saved = format!("\u{feff}{PAINTED}").replace('\n', "\r\n");
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let classic = PAINTED.replace('\n', "\r");
    for bytes in [saved.as_bytes(), &wide, classic.as_bytes(), &[b"# Caf\xe9\n", PAINTED.as_bytes()].concat()]
    {
        let files = [("sign.obj", bytes), ("paint.mtl", "\u{feff}newmtl Paint\r\nKd 1 1 1".as_bytes())];
        assert_eq!(Imported::from_files(&files, "").0.parts, clean.0.parts);
    }
}

#[test]
fn a_misplaced_picture_is_found_and_a_missing_one_is_a_warning() {
    let picture = png(|_| [9; 4]);
    for (written, lies) in [
        (r"C:\Users\kim\art\wood grain.png", "wood grain.png"),
        ("-s 2 2 1 /home/kim/wood.png", "textures/wood.png"),
        (r"..\..\maps\WOOD.PNG", "maps/wood.png"),
        ("wood.psd", "Textures/wood.png"),
    ] {
        let sign = painted_with(&format!("map_Kd {written}"), &[(lies, &picture)]);
        assert_eq!((pictures_of(&sign.part("Paint.material")), sign.warnings()), (vec![lies], String::new()));
    }
    assert_says(painted_with("map_Kd wood.png", &[]).warnings(), &["sign.obj", "`wood.png` is missing"]);
    assert_says(Imported::new("sign.obj", PAINTED, "").warnings(), &["materials are left out", "paint.mtl"]);
}

#[test]
fn a_library_in_another_folder_names_pictures_from_there() {
    let (text, picture) = (PAINTED.replace("paint.mtl", "../lib/my paint.mtl"), png(|_| [9; 4]));
    let library = b"newmtl Paint\nmap_Kd maps/wood.png";
    let files =
        [("props/sign.obj", text.as_bytes()), ("lib/my paint.mtl", library), ("lib/maps/wood.png", &picture)];
    assert_eq!(pictures_of(&Imported::from_files(&files, "").part("Paint.material")), ["lib/maps/wood.png"]);
}

#[test]
fn an_opacity_map_becomes_alpha_and_chooses_the_blend_mode() {
    let grey = |value: u8| [value, value, value, 255];
    let (red, holes, haze) =
        (png(|_| [255, 0, 0, 255]), png(|x| grey(if x < 4 { 0 } else { 255 })), png(|_| grey(100)));
    let blend = |sign: &Imported| sign.part::<Material>("Paint.material").blend;
    let with = |mask: &[u8]| {
        painted_with("map_Kd red.png\nmap_d mask.png", &[("red.png", &red), ("mask.png", mask)])
    };
    assert_eq!([blend(&with(&holes)), blend(&with(&haze))], [BlendMode::Cutout, BlendMode::Blend]);
    assert_eq!(with(&haze).part::<Texture>("red.texture").bytes()[..4], [255, 0, 0, 100]);
    assert_eq!(
        blend(&painted_with("map_Kd red.png\nmap_d red.png", &[("red.png", &red)])),
        BlendMode::Opaque
    );
    assert_eq!(blend(&painted_with("d 0.5", &[])), BlendMode::Blend);
}

#[test]
fn a_bump_map_is_used_only_if_it_holds_normals() {
    let normals = painted_with("map_Bump -bm 1 bump.png", &[("bump.png", &png(|_| [128, 128, 255, 255]))]);
    assert_eq!(pictures_of(&normals.part("Paint.material")), ["bump.png"]);
    let heights = painted_with("bump bump.png", &[("bump.png", &png(|x| [x as u8 * 30; 4]))]);
    assert!(pictures_of(&heights.part("Paint.material")).is_empty());
    assert_says(heights.warnings(), &["bump map", "normal map"]);
}

#[test]
fn each_library_names_pictures_from_its_own_folder() {
    let text = format!("mtllib b/tar.mtl\n{}usemtl Tar\nf 3/3 2/2 1/1", PAINTED.replace("paint", "a/paint"));
    let picture = png(|_| [9; 4]);
    let files = [
        ("sign.obj", text.as_bytes()),
        ("a/paint.mtl", b"newmtl Paint\nmap_Kd color.png"),
        ("b/tar.mtl", b"newmtl Tar\nmap_Kd -s 2 2 \"color.png\""),
        ("a/color.png", &picture),
        ("b/color.png", &picture),
    ];
    let sign = Imported::from_files(&files, "");
    assert_eq!(pictures_of(&sign.part("Paint.material")), ["a/color.png"]);
    assert_eq!(pictures_of(&sign.part("Tar.material")), ["b/color.png"]);
}

#[test]
fn only_some_faces_need_have_uvs_or_normals() {
    let lists = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvn 0 0 1";
    for second in ["2 4 3", "2/1 4/1 3/1", "2//1 4//1 3//1", "2/0/0 4/0/0 3/0/0\t# No UVs."] {
        let mesh = Imported::new("a.obj", &format!("{lists}\nf 1/1/1 2/1/1 3/1/1\nf {second}"), "").mesh();
        assert_eq!(facings(&mesh), [Vec3::Z; 2]);
        mesh.vertices().iter().for_each(|vertex| assert!(vertex.unpacked_normal().z > 0.99, "{second}"));
    }
}
