//! Components that are one object or a list of them, as scripts are.

use std::collections::BTreeMap;

use wigeon_core::data::Value;
use wigeon_core::reflect::{self, Custom, Kind, Links};
use wigeon_core::{Error, Reflect, Result, impl_reflect};
use wigeon_scene::{Edit, merge};

use crate::support::{Project, REGISTRY, assert_says, document, json, set};

#[derive(Clone, Default)]
pub(crate) struct Habits(Vec<Habit>);

#[derive(Clone, Default, Reflect)]
struct Habit {
    source: String,
    fields: Fields,
}

#[derive(Clone, Default)]
struct Fields(BTreeMap<String, Value>);

impl_reflect!([] Habits, "Habits", Kind::Several(Habit::type_info), Custom);
impl_reflect!([] Fields, "Fields", Kind::Map(Value::type_info), Custom);

impl Custom for Habits {
    fn to_value(&self, links: &dyn Links) -> Value {
        reflect::to_value(&self.0, links)
    }

    fn apply(&mut self, value: &Value, links: &dyn Links) -> Result {
        reflect::apply(self, value, links).map_err(|mut problems| problems.remove(0).into())
    }

    fn state_mut(&mut self) -> Option<&mut dyn Reflect> {
        Some(&mut self.0)
    }
}

impl Custom for Fields {
    fn to_value(&self, _: &dyn Links) -> Value {
        Value::map(self.0.clone())
    }

    fn apply(&mut self, value: &Value, _: &dyn Links) -> Result {
        self.0.extend(value.as_map().cloned().ok_or_else(|| Error::new("expected an object"))?);
        Ok(())
    }
}

const WALK: &str = r#"{ "source": "walk", "fields": { "jump": 1, "speed": 1 } }"#;
const QUACK: &str = r#"{ "source": "quack", "fields": { "pitch": 1 } }"#;

fn duck(habits: &str) -> String {
    format!(r#"{{ "id": "duck", "components": {{ "Habits": {habits} }} }}"#)
}

#[test]
fn overriding_one_field_leaves_the_others_to_the_prefab_also_when_unpacked() {
    let (mut project, mut scene) =
        (Project::new(), document(r#"{ "id": "p", "prefab": "duck.scene.json" }"#));
    let mut library = project.scene("duck.scene.json", &duck(WALK)).library();
    let mut reverted = scene.clone();
    for (scene, field) in [(&mut scene, "Habits.fields.speed"), (&mut reverted, "Habits[0].fields.speed")] {
        set("p/duck", field, "7").apply(scene, &mut library).unwrap();
        assert_eq!(
            scene.get("p").unwrap().overrides["duck"],
            json(r#"{ "Habits": { "fields": { "speed": 7 } } }"#)
        );
    }
    let reset = Edit::ResetField { entity: "p/duck".into(), field: "Habits.fields.speed".parse().unwrap() };
    reset.apply(&mut reverted, &mut library).unwrap();
    assert!(reverted.get("p").unwrap().overrides.is_empty());

    for habits in [WALK.to_owned(), format!("[{WALK}, {QUACK}]")] {
        let (mut unpacked, mut library) =
            (scene.clone(), project.scene("duck.scene.json", &duck(&habits)).library());
        Edit::Unpack { entity: "p".into() }.apply(&mut unpacked, &mut library).unwrap();
        let expected = json(&habits.replace("\"speed\": 1", "\"speed\": 7"));
        assert_eq!(unpacked.get("p/duck").unwrap().components["Habits"], expected);
        assert_eq!(project.outcome(&unpacked), project.outcome(&scene));
    }
}

#[test]
fn setting_a_field_in_a_list_keeps_its_other_items() {
    let mut scene = document(&duck(&format!("[{WALK}, {QUACK}]")));
    let edits = vec![set("duck", "Habits.fields.jump", "2"), set("duck", "Habits[1].fields.pitch", "2")];
    Edit::Group(edits).apply(&mut scene, &mut Project::new().library()).unwrap();
    let expected = format!("[{}, {}]", WALK.replacen('1', "2", 1), QUACK.replace('1', "2"));
    assert_eq!(scene.get("duck").unwrap().components["Habits"], json(&expected));
}

#[test]
fn each_slip_in_a_list_is_found_on_its_own_line() {
    let findings = Project::new().check(&duck("[\n{ \"sorce\": \"walk\" },\n{ \"source\": 3 }]"));
    assert_says(&findings[0], &["Broken main.scene.json:2:", "did you mean `source`"]);
    assert_says(&findings[1], &["Fatal main.scene.json:3:", "Habits[1].source"]);
}

#[test]
fn lists_merge_by_field_unless_a_side_changed_their_order() {
    let list = |first: &str, second: &str| document(&duck(&format!("[{first}, {second}]")));
    let (base, run, squeak) = (list(WALK, QUACK), WALK.replace('1', "2"), QUACK.replace('1', "3"));
    let merged = merge(&base, &list(&run, QUACK), &list(WALK, &squeak), &REGISTRY);
    assert_eq!(merged.document.to_text(), list(&run, &squeak).to_text());
    assert_eq!(merge(&base, &list(&run, QUACK), &list(QUACK, WALK), &REGISTRY).conflicts.len(), 1);
}
