//! Passwords and join tokens.
//!
//! In the netcode protocol a client brings a token: its session's keys, sealed with a key that the
//! server has. Here that key is made from the password, so whoever knows the password can make tokens,
//! for themselves or for others.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use renetcode::{ConnectToken, generate_random_bytes};
use wigeon_core::{Error, Result};

use super::Access;

/// The same for every version, so that a mismatch gets far enough to be explained.
pub(super) const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"WIGEON\0\0");

/// Tokens name this in place of the server, which cannot know its address behind a router or a relay.
pub(super) const ANY_SERVER: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));

impl Access {
    pub(super) fn key(&self) -> [u8; 32] {
        /// Makes each guess at an overheard password cost some milliseconds.
        const ROUNDS: usize = 1 << 16;
        const CONTEXT: &str = "Wigeon join tokens 1";
        let Self::Password(password) = self else { return blake3::derive_key(CONTEXT, b"") };
        (0..ROUNDS).fold(blake3::derive_key(CONTEXT, password.as_bytes()), |key, _| blake3::hash(&key).into())
    }

    pub(super) fn token(&self) -> Result<ConnectToken> {
        /// A token that is used at once need not depend on the two clocks agreeing.
        const FOR_EVER: Duration = Duration::from_secs(1 << 40);
        let Self::Token(text) = self else { return Ok(new_token(self.key(), FOR_EVER)) };
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text.trim()).ok();
        let token = bytes.and_then(|bytes| ConnectToken::read(&mut &bytes[..]).ok());
        token
            .filter(|it| it.server_addresses[0].is_some() && it.create_timestamp <= it.expire_timestamp)
            .ok_or_else(|| Error::new("the join token is damaged").with_fix("copy all of it again"))
    }
}

/// Text that lets a player join a server that has this password, once and within so long, without
/// learning the password.
pub fn make_token(password: &str, valid_for: Duration) -> String {
    let mut bytes = Vec::new();
    new_token(Access::new(Some(password), None).key(), valid_for).write(&mut bytes).expect("memory takes it");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

fn new_token(key: [u8; 32], valid_for: Duration) -> ConnectToken {
    /// Silence is judged above the transport, by the game's own setting.
    const NO_TIMEOUT: i32 = -1;
    let (client, seconds) = (u64::from_le_bytes(generate_random_bytes()), valid_for.as_secs().min(1 << 40));
    ConnectToken::generate(
        wall_time(),
        PROTOCOL_ID,
        seconds,
        client,
        NO_TIMEOUT,
        vec![ANY_SERVER],
        None,
        &key,
    )
    .expect("it names one server")
}

pub(super) fn wall_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
