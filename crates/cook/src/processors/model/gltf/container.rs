//! The wrapping of a glTF file: the chunks of a GLB, and the URIs that lead out of it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use wigeon_core::data::{Parsed, Value, edit_text, parse_json};
use wigeon_core::{Error, Result};

use super::json::Json;
use crate::Mending;
use crate::processors::model::broken;
use crate::uri::{percent_decode, percent_encode};

const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

/// A glTF or a GLB. Its first bytes tell which, since files are often misnamed.
pub(super) struct Container<'a> {
    pub(super) json: Parsed,
    text: &'a [u8],
    /// The chunks after the first, if this is a GLB.
    later_chunks: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Ok(Self { json: parse_json(bytes)?, text: bytes, later_chunks: None });
        }
        let (version, length) = word(bytes, 4).zip(word(bytes, 8)).ok_or_else(cut_short)?;
        if version != 2 {
            return Err(old_version(&version.to_string()));
        }
        let (text, rest) = chunk(bytes.get(HEADER_BYTES..length).ok_or_else(cut_short)?, b"JSON")?;
        let text = text.ok_or_else(|| broken("its first chunk is not JSON"))?;
        // Some exporters pad with zeros.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let json = parse_json(text).map_err(|error| broken(error.cause()).about("its JSON chunk"))?;
        Ok(Self { json, text, later_chunks: Some(rest) })
    }

    pub(super) fn root(&self) -> Json<'_> {
        Json::root(&self.json, self.later_chunks.is_none())
    }

    /// The buffer that a GLB holds.
    pub(super) fn binary(&self) -> Result<Option<&'a [u8]>> {
        self.later_chunks
            .filter(|rest| !rest.is_empty())
            .map_or(Ok(None), |rest| Ok(chunk(rest, b"BIN\0")?.0))
    }
}

pub(super) fn old_version(version: &str) -> Error {
    Error::new(format!("this is glTF {version}")).with_fix("export it as glTF 2.0")
}

fn cut_short() -> Error {
    broken("the file ends early")
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The first chunk if it is of this kind, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8]) -> Result<(Option<&'a [u8]>, &'a [u8])> {
    let split = || bytes.get(8..)?.split_at_checked(word(bytes, 0)?);
    let (content, rest) = split().ok_or_else(cut_short)?;
    Ok(((&bytes[4..8] == kind).then_some(content), rest))
}

/// Where a URI leads.
pub(super) enum Target {
    Data(Vec<u8>),
    /// Relative to the model.
    File(String),
}

pub(super) fn target(uri: &Json) -> Result<Option<Target>> {
    let Some(text) = uri.text()? else { return Ok(None) };
    if text.starts_with("http://") || text.starts_with("https://") {
        return Err(uri.blame(
            Error::new("it is a web address").with_fix("put the file beside the model, and name it"),
        ));
    }
    let Some(data) = text.strip_prefix("data:") else { return Ok(Some(Target::File(percent_decode(text)))) };
    let decoded =
        data.split_once(";base64,").and_then(|(_, it)| STANDARD_NO_PAD.decode(it.trim_end_matches('=')).ok());
    Ok(Some(Target::Data(decoded.ok_or_else(|| uri.fault("its data is not Base64"))?)))
}

/// Rewrites the URIs of buffers and pictures, and nothing else.
pub(in crate::processors::model) fn mend(file: &Mending) -> Result<Option<Vec<u8>>> {
    let bytes = file.source()?;
    let container = Container::open(&bytes)?;
    let root = container.root();
    let mut edits = Vec::new();
    for uri in
        [root.get("buffers").items()?, root.get("images").items()?].concat().iter().map(|it| it.get("uri"))
    {
        let Ok(Some(Target::File(old))) = target(&uri) else { continue };
        let new = file.new_relative_path(&old).filter(|new| *new != old);
        edits.extend(
            container.json.span(&uri.path).zip(new.map(|new| Value::from(percent_encode(&new)).to_string())),
        );
    }
    if edits.is_empty() {
        return Ok(None);
    }
    let mut text = edit_text(container.text, edits)?;
    let Some(later_chunks) = container.later_chunks else { return Ok(Some(text)) };
    text.resize(text.len().next_multiple_of(4), b' ');
    let total = HEADER_BYTES + 8 + text.len() + later_chunks.len();
    let sizes = [total, text.len()].map(|size| (size as u32).to_le_bytes());
    Ok(Some([&bytes[..8], sizes.as_flattened(), b"JSON", &text, later_chunks].concat()))
}
