//! Tiled's custom properties, as plain data.

use wigeon_core::Result;
use wigeon_core::data::Value;
use wigeon_tiles::Properties;

use super::super::node::Node;
use super::super::prefab::value;

pub(super) fn read(owner: Node) -> Result<Properties> {
    // Before Tiled 1.2, JSON had them by name.
    if let Some(named) = owner.get("properties").and_then(|node| node.value.as_map()) {
        return Ok(named.clone().into_iter().collect());
    }
    owner.list("properties").map(|node| Ok((node.text("name").into(), plain(node)?))).collect()
}

/// The properties that name another object, with its number.
pub(super) fn links(owner: Node<'_>) -> impl Iterator<Item = (&str, u32)> {
    let links = owner.list("properties").filter(|node| node.text("type") == "object");
    links.filter_map(|node| Some((node.text("name"), node.whole("value").ok()??)))
}

fn plain(node: Node) -> Result<Value> {
    let given = node.get("value");
    Ok(match (node.text("type"), given) {
        ("class", _) if node.get("properties").is_some() => Value::map(read(node)?),
        ("class", given) => given
            .map(|it| it.value)
            .filter(|it| it.as_map().is_some())
            .cloned()
            .unwrap_or(Value::Map(Default::default())),
        ("list", _) => Value::List(node.list("value").map(plain).collect::<Result<_>>()?),
        (_, None) => Value::Null,
        ("bool", _) => node.flag("value").is_some_and(|flag| flag).into(),
        ("int" | "float" | "object", Some(given)) => match given.value.as_str() {
            Some(text) => {
                text.parse::<f64>().ok().filter(|number| number.is_finite()).map_or(Value::Null, Value::from)
            }
            None => given.value.clone(),
        },
        ("color", _) => value(node.color("value")?),
        // One that leads out of the project is only a note.
        ("file", Some(given)) => {
            node.path("value").ok().flatten().map_or(given.value.clone(), |path| path.as_str().into())
        }
        (_, Some(given)) => given.value.clone(),
    })
}
