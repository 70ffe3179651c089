//! What goes into a step from the network, and what comes out for it.

use wigeon_core::{Entity, Reflect, Scratch};

use crate::PlayerId;
use crate::transport::Access;
use crate::wire::{Cell, Controls, Head, NetId, Notice, WireCall};

/// Something that the network has for a step. It has been checked, and no longer depends on any packet
/// before it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Arrival(pub(crate) Arrived);

#[derive(Clone, Debug, PartialEq, Reflect)]
pub(crate) enum Arrived {
    Hosting {
        address: String,
        plays: bool,
    },
    Joining(String),
    /// With the reason, unless it was in good order.
    Ended(String),
    /// From a player, or else from the server.
    Call {
        player: PlayerId,
        call: WireCall,
    },

    // At a server.
    Joined(PlayerId),
    /// The player has the level in place.
    Ready(PlayerId),
    Controls {
        player: PlayerId,
        controls: Controls,
    },
    Left(PlayerId),

    // At a client.
    Notice(Notice),
    Update(Update),
}

impl Default for Arrived {
    fn default() -> Self {
        Self::Ended(String::new())
    }
}

/// One packet of state.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Update {
    pub(crate) tick: u64,
    /// The client's step whose input the server took last, and how many more it has waiting.
    pub(crate) input: u64,
    pub(crate) waiting: u32,
    /// Whether it came reliably, and so says nothing of the time.
    pub(crate) is_late: bool,
    pub(crate) reports: Scratch<Vec<Report>>,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
pub(crate) enum Report {
    /// With a head, the changes are all the fields.
    State {
        id: NetId,
        head: Option<Head>,
        changes: Scratch<Vec<Change>>,
    },
    Gone {
        id: NetId,
        is_destroyed: bool,
    },
}

impl Default for Report {
    fn default() -> Self {
        Self::Gone { id: 0, is_destroyed: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub(crate) struct Change {
    pub(crate) field: usize,
    pub(crate) cell: Cell,
}

pub(crate) enum Wish {
    Host(String, Access),
    Join(String, Access),
    Leave,
    Invite,
    /// From a server, to one player or to all who see the entity.
    Call(Option<PlayerId>, WireCall),

    // At a server.
    Kick(PlayerId, String),
    Push(Entity, String),

    // At a client.
    Ready(u32),
    Controls(Controls),
}

impl Wish {
    pub(crate) fn changes_side(&self) -> bool {
        matches!(self, Self::Host(..) | Self::Join(..) | Self::Leave | Self::Invite)
    }
}
