use std::collections::BTreeMap;

use wigeon_core::data::{Map, Value, parse_json};
use wigeon_core::math::{Quat, UVec2, Vec3};
use wigeon_core::reflect::{self, AssetField, Kind, Links, NoLinks, Reference};
use wigeon_core::{Color, Entity, Reflect, Result, impl_reflect};

use crate::data::{json, path};

#[derive(Clone, Debug, Default, PartialEq)]
struct Picture(String);

impl_reflect!([] Picture, "Picture", Kind::Asset("texture"), Asset);

impl AssetField for Picture {
    fn path(&self) -> &str {
        &self.0
    }

    fn set_path(&mut self, path: &str, _: Option<&dyn std::any::Any>) -> Result {
        self.0 = path.into();
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
enum Shape {
    #[default]
    SinglePoint,
    #[reflect(former = "ball")]
    Circle {
        #[reflect(positive, default = 0.5)]
        radius: f32,
        hollow: bool,
    },
    Group(Vec<Shape>),
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Score(u64);

/// A bird
/// on water.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
struct Duck {
    /// How fast it swims.
    #[reflect(range = 0.0..=0.1, unit = "m/s", former = "pace")]
    speed: f32,
    position: Vec3,
    rotation: Quat,
    color: Color,
    shape: Shape,
    r#type: Option<String>,
    eggs: Vec<i8>,
    cell: UVec2,
    score: Score,
    friends: BTreeMap<String, Entity>,
    picture: Picture,
    extra: Value,
    #[reflect(skip)]
    cached: u8,
}

struct Numbered;

impl Links for Numbered {
    fn entity(&self, id: &str) -> Result<Entity> {
        Ok(Entity::from_bits(1 << 32 | id[1..].parse::<u64>().unwrap()))
    }

    fn entity_id(&self, entity: Entity) -> Option<String> {
        Some(format!("e{}", entity.index()))
    }
}

const DUCK: &str = r##"{
    "speed": 0.1, "position": [1, 2.5, 3], "rotation": [10, 20, 45], "color": "#ffcc0080",
    "shape": { "group": ["single_point", { "circle": { "radius": 2, "hollow": true } }] },
    "type": "teal", "eggs": [1, -2], "cell": [3, 4], "score": "18446744073709551615",
    "friends": { "ann": "e7", "bob": null }, "picture": "duck.png",
    "extra": { "who": [{ "$entity": "e9" }], "what": { "$asset": "egg.png" }, "words": "e7" }
}"##;

fn duck() -> Duck {
    reflect::from_value(&json(DUCK), &Numbered).unwrap()
}

#[test]
fn a_compound_type_is_read_and_written_from_its_parts() {
    let duck = duck();
    assert_eq!(
        duck.shape,
        Shape::Group(vec![Shape::SinglePoint, Shape::Circle { radius: 2.0, hollow: true }])
    );
    assert_eq!((duck.score.0, duck.friends["ann"].index()), (u64::MAX, 7));
    assert!((duck.color.g - 0.604).abs() < 0.001, "colours are linear inside");
    assert_eq!(reflect::to_value(&duck, &Numbered), json(DUCK));
}

#[test]
fn omitted_fields_keep_their_values_and_a_new_variant_takes_its_defaults() {
    let mut changed = duck();
    reflect::apply(&mut changed, &json(r#"{"shape": "ball", "type": null, "pace": 0}"#), &NoLinks).unwrap();
    let shape = Shape::Circle { radius: 0.5, hollow: false };
    assert_eq!(changed, Duck { shape, r#type: None, speed: 0.0, ..duck() });

    let fast = Duck { speed: 0.05, cached: 1, ..Duck::default() };
    assert_eq!(reflect::to_sparse_value(&fast, &NoLinks), json(r#"{"speed": 0.05}"#));
}

#[test]
fn every_problem_is_listed_with_its_field_place_and_fix() {
    let text = r#"{
"sped": 1,
"speed": 2,
"pace": 0,
"position": [1, 2],
"color": [255, 0, 0],
"shape": { "group": ["sircle", { "circle": { "radius": 0 } }] },
"eggs": [1.5, 300, "2"]
}"#;
    let errors = parse_json(text.as_bytes()).unwrap().read::<Duck>().unwrap_err().in_file("d.json");
    let expected = [
        "d.json:2:1: unknown field `sped`; did you mean `speed`?",
        "d.json:3:1: speed: 2 is out of range; use a number from 0 to 0.1",
        "d.json:4:1: pace: this is a former name of `speed`, which is given too; keep one of the two",
        "d.json:5:1: position: expected a list of 3 numbers, but found a list of 2; write it as [x, y, z]",
        "d.json:6:1: color: 255 is out of range; write it as \"#rrggbb\", or as [r, g, b] where 1 is full brightness",
        "d.json:7:22: shape.group[0]: unknown choice `sircle`; did you mean `circle`?",
        "d.json:7:46: shape.group[1].circle.radius: 0 is out of range; use a number above 0",
        "d.json:8:10: eggs[0]: expected a whole number, but found 1.5; change it, or leave it out for the default",
        "d.json:8:15: eggs[1]: 300 is out of range; use a number from -128 to 127",
        "d.json:8:20: eggs[2]: expected a whole number, but found the text \"2\"; remove the quotes",
    ];
    assert_eq!(errors.to_string(), expected.join("\n"));
}

#[test]
fn a_path_reaches_any_part() {
    let mut duck = duck();
    for part in ["shape.group[1].circle.radius", "position.y", "color.a", "pace"] {
        *reflect::field_mut(&mut duck, &path(part)).unwrap().downcast_mut().unwrap() = 7.0_f32;
        assert_eq!(reflect::field(&duck, &path(part)).unwrap().downcast_ref(), Some(&7.0_f32));
    }
    assert_eq!([duck.position.y, duck.color.a, duck.speed], [7.0; 3]);
    assert_eq!(reflect::field(&duck, &path("friends.bob")).unwrap().downcast_ref(), Some(&Entity::NONE));

    let error = |part| reflect::field(&duck, &path(part)).err().unwrap().to_string();
    assert_eq!(error("colour"), "colour: unknown field `colour`; did you mean `color`?");
    assert_eq!(error("shape.circle.radius"), "shape.circle.radius: it is `group` now, not `circle`");
    assert_eq!(error("eggs[5]"), "eggs[5]: nothing is there now");
}

#[test]
fn docs_units_and_ranges_reach_the_schema() {
    let mut definitions = Map::default();
    let top = reflect::json_schema(Duck::type_info(), &mut definitions);
    assert_eq!(top, json(r##"{"$ref": "#/definitions/Duck"}"##));
    assert_eq!(definitions["Duck"].get("description"), Some(&"A bird on water.".into()));
    let speed = r#"{"type": "number", "minimum": 0, "maximum": 0.1, "description": "How fast it swims. (m/s)", "default": 0}"#;
    assert_eq!(definitions["Duck"].at(&path("properties.speed")), Some(&json(speed)));
    assert_eq!(definitions["Duck"].at(&path("properties.cached")), None);
    assert_eq!(
        definitions["Shape"].at(&path("anyOf[4].properties.group.items.$ref")),
        Some(&"#/definitions/Shape".into())
    );
}

#[test]
fn references_are_found_by_type_or_by_mark_and_plain_text_is_left_alone() {
    let mut found = Vec::new();
    reflect::visit_references(&mut json(DUCK), Duck::type_info(), |reference, name, path| {
        found.push((reference, format!("{path} = {name}")));
    });
    let expected = [
        (Reference::Entity, "friends.ann = e7"),
        (Reference::Asset(Some("texture")), "picture = duck.png"),
        (Reference::Entity, "extra.who[0].$entity = e9"),
        (Reference::Asset(None), "extra.what.$asset = egg.png"),
    ];
    assert_eq!(found, expected.map(|(reference, text)| (reference, text.to_owned())));
}

#[test]
fn state_restores_exactly_and_every_truncation_of_it_is_refused() {
    let original = Duck { position: Vec3::new(0.1, 1e-30, 1.0 / 3.0), ..duck() };
    let mut bytes = Vec::new();
    reflect::write_state(&original, &mut bytes);

    let (mut restored, mut rest) = (Duck::default(), &bytes[..]);
    reflect::read_state(&mut restored, &mut rest, None).unwrap();
    assert_eq!((restored, rest.len()), (original, 0));
    for length in 0..bytes.len() {
        assert!(reflect::read_state(&mut Duck::default(), &mut &bytes[..length], None).is_err());
    }
}

#[test]
fn every_hex_colour_channel_is_written_as_it_was_read() {
    for byte in 0..=255 {
        let text = Value::from(format!("#{byte:02x}00ff"));
        assert_eq!(
            reflect::to_value(&reflect::from_value::<Color>(&text, &NoLinks).unwrap(), &NoLinks),
            text
        );
    }
    assert_eq!(Color::parse("#FC0").unwrap(), Color::hex(0xffcc00));
    assert!(["#ffcc0", "red", "+fc", "#é1"].iter().all(|text| Color::parse(text).is_err()));
}
