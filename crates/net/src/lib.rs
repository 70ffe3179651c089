//! Multiplayer: replication derived from reflection, and the transports under it.
