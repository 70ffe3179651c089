//! What crosses the network, bit by bit. Every reader here takes any bytes at all.

mod bits;
mod bytes;
mod cell;
mod controls;
mod form;
mod message;
mod update;
pub(crate) mod value;

pub(crate) use self::bits::{Malformed, Reader, Writer};
pub(crate) use self::bytes::Bytes;
pub(crate) use self::cell::{Cell, Codec};
pub(crate) use self::controls::{Acks, Button, Controls, Frame, Write};
pub(crate) use self::form::{FieldForm, Form, Head, Holder, Origin, Sight};
pub(crate) use self::message::{Hello, Kind, Notice, WireCall};
pub(crate) use self::update::{Header, Record, RecordCoder};

/// Changes with anything in this module. It is the first thing that a client says.
pub(crate) const PROTOCOL: u32 = 1;

/// An entity's name on every machine: the bits that it has on the server.
pub(crate) type NetId = u64;
