use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use wigeon_assets::kinds::Texture;
use wigeon_core::data::Value;
use wigeon_core::math::{UVec2, ivec2, vec2};
use wigeon_tiles::{Axis, Frame, LayoutKind, MapAsset, Tile};

use super::super::{assert_says, texels};
use super::*;

const LAND: &str = r#"<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="8" columns="4"><image source="land.png"/></tileset>"#;
/// The last three are flipped: across, down, and along the diagonal.
const NUMBERS: [u32; 6] = [1, 0, 8, 0x8000_0002, 0x4000_0002, 0x2000_0002];
const PICTURE: &str = "0 . 7 | 1/h 1/v 1/d";

fn tmx(inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">{inside}</map>"#
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!("\n<layer name=\"Ground\" width=\"3\" height=\"2\"><data {attributes}>{data}</data></layer>")
}

fn csv(numbers: &str) -> String {
    layer(r#"encoding="csv""#, numbers)
}

fn tmj(layer: &str) -> String {
    format!(
        r#"{{ "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{{ "firstgid": 1, "name": "land", "tilewidth": 16, "tileheight": 16, "image": "land.png" }}],
        "layers": [{{ "type": "tilelayer", "name": "Ground", "width": 3, "height": 2, {layer} }}] }}"#
    )
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(bytes, &mut out, ruzstd::encoding::CompressionLevel::Fastest),
        _ => out.extend(bytes),
    }
    STANDARD.encode(out)
}

#[test]
fn every_encoding_in_xml_and_in_json_gives_the_same_map() {
    let listed = NUMBERS.map(|number| number.to_string()).join(",\r\n");
    let elements = NUMBERS.map(|number| format!(r#"<tile gid="{number}"/>"#)).concat();
    let (mut layers, mut fields) =
        (vec![csv(&listed), layer("", &elements)], vec![format!(r#""data": [{listed}]"#)]);
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(compression, NUMBERS.map(u32::to_le_bytes).as_flattened());
        layers.push(layer(
            &format!(r#"encoding="base64" compression="{compression}""#),
            &format!("\n  {data}\n"),
        ));
        fields.push(format!(r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#));
    }
    let xml = layers.iter().map(|layer| map_of(&[("a.tmx", &tmx(&format!("{LAND}{layer}")))]));
    let maps: Vec<_> = xml.chain(fields.iter().map(|fields| map_of(&[("a.tmj", &tmj(fields))]))).collect();
    assert_eq!(picture(&maps[0], 0), PICTURE);
    maps.iter().for_each(|map| assert_eq!(map, &maps[0]));
}

#[test]
fn an_infinite_hexagonal_map_has_cells_on_both_sides_of_its_origin() {
    let chunks = r#"<chunk x="-32" y="-16" width="2" height="1">0,3</chunk><chunk x="16" y="0" width="1" height="1">268435457</chunk>"#;
    let kind = r#""hexagonal" infinite="1" hexsidelength="6" staggeraxis="x" staggerindex="even""#;
    let map = map_of(&[("a.tmx", &tmx(&format!("{LAND}{}", csv(chunks))).replace(r#""orthogonal""#, kind))]);
    let tiles: Vec<_> = map.layers[0].tiles.tiles().map(|(cell, tile)| format!("{cell} {tile}")).collect();
    assert_eq!(tiles, ["[-31, -16] 2", "[16, 0] 0/r"]);
    assert_eq!((map.area.min, map.area.end), (ivec2(-32, -16), ivec2(32, 16)));
    let layout = map.layout;
    assert_eq!(
        (layout.kind, layout.stagger, layout.stagger_even, layout.hex_side),
        (LayoutKind::Hexagonal, Axis::Columns, true, 6)
    );
}

const RICH: &str = r##"<tileset name="rich" tilewidth="16" tileheight="8" margin="0" spacing="0">
  <tileoffset x="2" y="-3"/><image source="../land.png" trans="ff01ff"/>
  <tile id="1" type="lava" probability="0.5">
    <properties><property name="cost" type="float" value="4.5"/><property name="hot" type="bool" value="true"/></properties>
    <animation><frame tileid="1" duration="250"/><frame tileid="2" duration="100"/></animation></tile>
  <tile id="3"><objectgroup><object x="4" y="0"><polygon points="0,0 8,8 0,8"/></object></objectgroup></tile>
  <wangsets><wangset name="Shore"><wangcolor name="sand"/><wangtile tileid="1" wangid="0,1,0,1,0,0,0,0"/></wangset></wangsets>
</tileset>"##;

#[test]
fn a_tileset_in_another_folder_brings_its_frames_shapes_properties_terrains_and_colour_key() {
    let map =
        tmx(&format!(r#"{LAND}<tileset firstgid="9" source="../sets/rich.tsx"/>{}"#, csv("8,9,10,0,0,0")));
    let file = cook(&[("maps/a.tmx", &map.replace("land.png", "../land.png")), ("sets/rich.tsx", RICH)], "")
        .unwrap();
    let map: MapAsset = file.cooked.decode().unwrap();
    assert_eq!(
        [0, 1, 2].map(|x| map.layers[0].tiles.get(ivec2(x, 0))),
        [Tile::new(0, 7), Tile::new(1, 0), Tile::new(1, 1)]
    );

    let rich = &map.tilesets[1];
    assert_eq!(
        (rich.columns, rich.count, rich.tile_size, rich.offset),
        (4, 16, UVec2::new(16, 8), vec2(2.0, -3.0))
    );
    let lava = map.info(map.find_tile("lava").unwrap()).unwrap();
    assert_eq!(lava.frames, [Frame { tile: 1, seconds: 0.25 }, Frame { tile: 2, seconds: 0.1 }]);
    assert_eq!((lava.cost, &lava.properties["hot"]), (Some(4.5), &Value::from(true)));
    assert_eq!(rich.info(3).unwrap().shapes, [[vec2(4.0, 0.0), vec2(12.0, 8.0), vec2(4.0, 8.0)]]);
    let shore = rich.terrains[0].tiles[0];
    assert_eq!((shore.marks.0, shore.weight), ([0, 0, 1, 0, 0, 0, 0, 0, 1], 0.5));

    let (_, keyed) = file.parts.iter().find(|(path, _)| Some(path) == rich.image.path()).unwrap();
    let alphas: Vec<_> =
        texels(&keyed.decode::<Texture>().unwrap(), 0)[..3].iter().map(|texel| texel[3]).collect();
    assert_eq!(alphas, [255, 0, 255]);
}

#[test]
fn layers_take_on_what_their_groups_say_and_settings_name_the_solid_and_sorted_ones() {
    let ground = csv("1,1,1,1,1,1");
    let inner = ground.replace("<layer", r#"<layer offsetx="1" opacity="0.5" parallaxx="0.5""#);
    let map = tmx(&format!(
        r#"{LAND}<group offsetx="4" opacity="0.5" visible="0">{inner}</group>{ground}{ground}"#
    ));
    let settings = r#"{ "solid": ["Ground 2"], "y_sort": ["Ground 3"], "pixels_per_metre": 32 }"#;
    let map: MapAsset = cook(&[("a.tmx", &map)], settings).unwrap().cooked.decode().unwrap();
    let first = &map.layers[0];
    assert_eq!((first.offset, first.parallax, first.visible), (vec2(5.0, 0.0), vec2(0.5, 1.0), false));
    assert!((first.color.a - 0.25).abs() < 0.01);
    let told: Vec<_> = map.layers.iter().map(|it| (it.layer, it.solid, it.y_sort)).collect();
    assert_eq!(told, [(-30, None, false), (-20, Some(true), false), (0, None, true)]);
    assert_eq!(map.pixels_per_metre, 32.0);
}

#[test]
fn a_bad_tile_or_a_missing_tileset_is_an_error_that_names_the_map_the_layer_and_the_cell() {
    let place = "layer `Ground`, cell (1, 1)";
    let refused =
        |tilesets: &str, numbers| refusal(&[("a.tmx", &tmx(&format!("{tilesets}{}", csv(numbers))))]);
    assert_says(refused(LAND, "1,1,1,1,9,1"), &["a.tmx:2:", place, "`land` has no tile 8"]);
    assert_says(refusal(&[("a.tmj", &tmj(r#""data": [1, 1, 1, 1, 9, 1]"#))]), &["a.tmj:3:", place]);
    assert_says(refused("", "0,0,0,0,5,0"), &["a.tmx", place, "no tileset has the tile numbered 5"]);

    let missing = r#"<tileset firstgid="1" source="gone.tsx"/>"#;
    assert_says(refused(missing, "0,0,0,0,1,0"), &["a.tmx", place, "gone.tsx"]);
    assert_says(refused(missing, "0,0,0,0,0,0"), &["a.tmx", "gone.tsx"]);
    assert_says(refused(&LAND.replace("land.png", "Land.png"), "0,0,0,0,1,0"), &[place, "land.png"]);
}

#[test]
fn damaged_data_is_refused_before_it_is_unpacked_in_full() {
    let refused = |layer: String| refusal(&[("a.tmx", &tmx(&format!("{LAND}{layer}")))]);
    assert_says(refused(csv("1,1")), &["layer `Ground`", "has 2 cells", "needs 6"]);
    assert_says(refused(csv("1,1,x,1,1,1")), &["`x` is no tile number"]);
    let zlib = |data: &str| layer(r#"encoding="base64" compression="zlib""#, data);
    assert_says(refused(zlib(&packed("zlib", &vec![0; 1 << 22]))), &["more than the 6 cells"]);
    assert_says(refused(zlib("AAAA")), &["zlib data is damaged"]);
    assert_says(
        refused(csv("1").replace(r#""3" height="2""#, r#""16000" height="16000""#)),
        &["more than", "split it"],
    );
    assert_says(refused("<group>".repeat(99) + &"</group>".repeat(99)), &["nests more than"]);
    assert_says(refusal(&[("a.tmx", "<map>\n<layer></map>")]), &["a.tmx:2:", "not sound XML"]);
}

#[test]
fn no_odd_number_causes_a_panic() {
    let rich = RICH.replace("../", "").replace("<tileset", r#"<tileset firstgid="1""#);
    let objects = r#"<objectgroup><properties><property name="solid" type="bool" value="true"/></properties>
        <object id="1" gid="4" x="1" y="2" width="3" height="4" rotation="5"/>
        <object id="2" x="1" y="2"><polygon points="0,0 9,0 4,4 9,9 0,9"/></object></objectgroup>"#;
    assert_no_number_causes_a_panic("a.tmx", &tmx(&format!("{rich}{}{objects}", csv("1,2,3,4,5,6"))));
}

#[test]
fn a_sheet_has_the_rows_of_its_picture_whatever_count_was_saved() {
    let map = |count: &str, cells| tmx(&(LAND.replace("\"8\"", count) + &csv(cells)));
    assert_eq!(picture(&map_of(&[("a.tmx", &map("\"4\"", "1,0,8,0,0,0"))]), 0), "0 . 7 | . . .");
    assert_says(refusal(&[("a.tmx", &map("\"12\"", "1,0,9,0,0,0"))]), &["cell (2, 0)", "has no tile 8"]);
}
