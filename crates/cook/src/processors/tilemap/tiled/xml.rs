//! Tiled's XML, put into the shape of its JSON, so that one importer reads both.

use roxmltree::{Document, Node, ParsingOptions};
use wigeon_core::data::{Map, Value};
use wigeon_core::{Error, Place, Result};

/// The key under which each element has its place in the text.
pub(in super::super) const OFFSET: &str = "@";
/// The parser and the importer both recurse.
const MAX_DEPTH: usize = 48;

pub(in super::super) fn parse(text: &str) -> Result<Document<'_>> {
    if text.contains("<!ENTITY") || nests_too_deep(text) {
        let cause = format!("the XML declares entities, or nests more than {MAX_DEPTH} deep");
        return Err(Error::new(cause).with_fix("save it again from Tiled, with fewer groups in groups"));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let (place, cause) = (error.pos(), error.to_string());
        let cause = cause.replace(&format!(" at {place}"), "");
        let error =
            Error::new(format!("this is not sound XML: {cause}")).with_fix("save it again from Tiled");
        error.at(Place { line: place.row, column: place.col })
    })
}

fn nests_too_deep(text: &str) -> bool {
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some((_, tag)) = rest.split_once('<').filter(|_| depth <= MAX_DEPTH) {
        let other = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")]
            .into_iter()
            .find(|(start, _)| tag.starts_with(start));
        let mut quote = None;
        let mut closes = |letter: char| {
            match (quote, letter) {
                (None, '"' | '\'') => quote = Some(letter),
                (Some(open), _) if open == letter => quote = None,
                _ => {}
            }
            quote.is_none() && letter == '>'
        };
        let Some(end) = other.map_or_else(|| tag.find(&mut closes), |(_, end)| tag.find(end)) else { break };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag[..end].ends_with('/') {
            depth += 1;
        }
        rest = &tag[end..];
    }
    depth > MAX_DEPTH
}

pub(in super::super) fn to_value(text: &str) -> Result<Value> {
    let document = parse(text)?;
    let mut root = element(document.root_element());
    root.insert("type".into(), document.root_element().tag_name().name().into());
    Ok(root.into())
}

fn children<'a, 'input>(node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(Node::is_element)
}

fn text(node: Node) -> Value {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect::<String>().into()
}

fn element(node: Node) -> Map {
    let attributes =
        node.attributes().map(|attribute| (attribute.name().to_owned(), attribute.value().into()));
    let mut map: Map = attributes.chain([(OFFSET.into(), node.range().start.into())]).collect();
    let name = node.tag_name().name();
    match name {
        "data" | "chunk" if children(node).any(|child| child.has_tag_name("tile")) => {
            let tiles = children(node).map(|tile| tile.attribute("gid").unwrap_or("0"));
            map.insert("data".into(), Value::list(tiles));
            return map;
        }
        "data" | "chunk" => _ = map.insert("data".into(), text(node)),
        "text" => _ = map.insert("text".into(), text(node)),
        "property" | "item" if children(node).next().is_none() => {
            _ = map.entry("value".into()).or_insert_with(|| text(node))
        }
        "layer" => _ = map.insert("type".into(), "tilelayer".into()),
        "objectgroup" | "imagelayer" | "group" => _ = map.insert("type".into(), name.into()),
        _ => {}
    }
    children(node).for_each(|child| add_child(&mut map, name, child));
    map
}

fn add_child(map: &mut Map, parent: &str, child: Node) {
    let listed_under = match (parent, child.tag_name().name()) {
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => "layers",
        ("map", "tileset") => "tilesets",
        ("tileset", "tile") => "tiles",
        ("objectgroup", "object") => "objects",
        ("data", "chunk") => "chunks",
        (_, "wangcolor") => "colors",
        (_, "wangtile") => "wangtiles",
        (_, "item") => "value",
        (_, "data") => return map.extend(element(child)),
        (_, "image") => return map.extend(image(child)),
        (_, name) => return map.extend([(name.to_owned(), part(child))]),
    };
    if let Value::List(items) = map.entry(listed_under.into()).or_insert(Value::List(Vec::new())) {
        items.push(element(child).into());
    }
}

/// An element of which its parent has only one.
fn part(node: Node) -> Value {
    match node.tag_name().name() {
        "properties" | "animation" | "wangsets" => Value::list(children(node).map(element)),
        "ellipse" | "point" | "capsule" => true.into(),
        "polygon" | "polyline" => {
            let points = node.attribute("points").unwrap_or_default().split_whitespace();
            let pairs = points.map(|point| point.split_once(',').unwrap_or((point, "")));
            Value::list(pairs.map(|(x, y)| Value::map([("x", x.into()), ("y", y.into())])))
        }
        _ => element(node).into(),
    }
}

fn image(node: Node) -> Map {
    let renamed = [
        ("source", "image"),
        ("width", "imagewidth"),
        ("height", "imageheight"),
        ("trans", "transparentcolor"),
    ];
    let given =
        renamed.into_iter().filter_map(|(xml, json)| Some((json.to_owned(), node.attribute(xml)?.into())));
    given.chain([("embedded".into(), children(node).next().is_some().into())]).collect()
}
