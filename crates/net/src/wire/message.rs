//! The kinds of message, and those that are rare enough to go as plain data.

use wigeon_core::data::Value;
use wigeon_core::reflect::{NoLinks, from_value, to_value};
use wigeon_core::{Error, Reflect, Result, Scratch};

use super::form::{read_id, write_id};
use super::{Bytes, Form, Malformed, NetId, PROTOCOL, Reader, Writer, value};
use crate::{PlayerId, limits};

/// A message's first byte. The reliable channel's own packets begin with less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Hello = 16,
    Bye,
    Notice,
    Update,
    Controls,
    Call,
}

impl Kind {
    pub(crate) fn writer(self) -> Scratch<Writer> {
        let mut out = Scratch::<Writer>::default();
        out.bits(self as u64, 8);
        out
    }

    pub(crate) fn split(message: &[u8]) -> Result<(Self, &[u8]), Malformed> {
        let (&first, rest) = message.split_first().ok_or(Malformed)?;
        let all = [Self::Hello, Self::Bye, Self::Notice, Self::Update, Self::Controls, Self::Call];
        Ok((all.into_iter().find(|&kind| kind as u8 == first).ok_or(Malformed)?, rest))
    }

    fn with_data(self, data: &dyn Reflect) -> Vec<u8> {
        let bytes = value::encode(&to_value(data, &NoLinks)).expect("the engine's messages are shallow");
        [&[self as u8], &bytes[..]].concat()
    }

    /// A last word, which is plain text so that every version can read it. It is empty if all is well.
    pub(crate) fn bye(reason: &str) -> Vec<u8> {
        [&[Self::Bye as u8], &reason.as_bytes()[..reason.floor_char_boundary(500)]].concat()
    }
}

/// Who a client is. The server compares it with its own.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Hello {
    pub(crate) protocol: u32,
    pub(crate) game: String,
    pub(crate) version: String,
    pub(crate) engine: String,
    /// Hashes of the components, of the settings that both sides count on, and of the scripts and scenes.
    pub(crate) components: u64,
    pub(crate) settings: u64,
    pub(crate) content: u64,
}

impl Hello {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        Kind::Hello.with_data(self)
    }

    /// Why the client who has sent `bytes` cannot play here, if there is a reason.
    pub(crate) fn objection(&self, bytes: &[u8]) -> Option<String> {
        let said = value::decode(bytes).ok().and_then(|value| from_value::<Self>(&value, &NoLinks).ok());
        let Some(client) = said.filter(|client| client.protocol == PROTOCOL) else {
            return Some(format!("the server runs Wigeon {}, which speaks another protocol", self.engine));
        };
        let shown = |text: &str| text.chars().take(64).flat_map(char::escape_debug).collect::<String>();
        let differ = |what: &str, ours: &str, theirs: &str| {
            format!("the server has {what} `{}`, and the client has `{}`", shown(ours), shown(theirs))
        };
        let another = |what: &str| format!("the server has another version of the game: its {what} differ");
        Some(match () {
            () if client.game != self.game => differ("the game", &self.game, &client.game),
            () if client.version != self.version => differ("version", &self.version, &client.version),
            () if client.engine != self.engine => differ("Wigeon", &self.engine, &client.engine),
            () if client.components != self.components => another("components"),
            () if client.settings != self.settings => another("tick rate or input actions"),
            () if client.content != self.content => another("scripts or scenes"),
            () => return None,
        })
    }
}

/// These go reliably, and so in order.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub(crate) enum Notice {
    /// To a client: who it is.
    Welcome(PlayerId),
    /// To a client: who plays.
    Players(Vec<PlayerId>),
    /// To a client: the scene to load.
    Level { number: u32, scene: String },
    /// To the server: that level is in place.
    Ready(u32),
    /// To a client: the ids of the level's own networked entities that are still there.
    Survivors(Vec<String>),
    /// To a client: the form with the next number.
    Form(Form),
}

impl Default for Notice {
    fn default() -> Self {
        Self::Ready(0)
    }
}

impl Notice {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        Kind::Notice.with_data(self)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        from_value(&value::decode(bytes)?, &NoLinks).map_err(|_| Malformed)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct WireCall {
    /// The server's step when it was made.
    pub(crate) tick: u64,
    pub(crate) entity: NetId,
    pub(crate) name: String,
    pub(crate) arguments: Bytes,
    pub(crate) reliable: bool,
}

impl WireCall {
    const LONGEST_NAME: usize = 100;

    pub(crate) fn new(entity: NetId, name: &str, arguments: &Value, reliable: bool) -> Result<Self> {
        let (arguments, most) =
            (Bytes::of(arguments)?, if reliable { limits::CALL } else { limits::UNRELIABLE_CALL });
        if arguments.len() > most {
            let cause =
                format!("the arguments of `{name}` take {} bytes, and {most} is the most", arguments.len());
            return Err(Error::new(cause).with_fix("put large data in a replicated field"));
        } else if name.len() > Self::LONGEST_NAME {
            return Err(
                Error::new(format_args!("`{name}` is too long a name for a call")).with_fix("shorten it")
            );
        }
        Ok(Self { tick: 0, entity, name: name.into(), arguments, reliable })
    }

    pub(crate) fn to_bytes(&self) -> Scratch<Vec<u8>> {
        let mut out = Kind::Call.writer();
        out.number(self.tick);
        write_id(&mut out, self.entity);
        out.bytes(self.name.as_bytes());
        out.bytes(&self.arguments);
        out.to_bytes()
    }

    pub(crate) fn read(bytes: &[u8], reliable: bool) -> Result<Self, Malformed> {
        let mut bits = Reader::new(bytes);
        let (tick, entity, name) = (bits.serial()?, read_id(&mut bits)?, bits.text()?);
        let arguments = Bytes::new(&bits.bytes()?);
        bits.finish()?;
        let is_sound = name.len() <= Self::LONGEST_NAME && arguments.value().is_some();
        is_sound.then_some(Self { tick, entity, name, arguments, reliable }).ok_or(Malformed)
    }
}
