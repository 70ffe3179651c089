//! The `[net]` table of `wigeon.toml`.

use wigeon_core::reflect::Reflect;

/// How a game is played over a network.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct NetSettings {
    /// The game's version. A player who has another is refused. Default: none.
    pub version: String,
    /// The UDP port of an address that names none. Default: 7777.
    #[reflect(range = 1..)]
    pub port: u16,
    /// The most players, a host among them. Default: 64.
    #[reflect(range = 1..=250)]
    pub max_players: u32,
    /// Updates that the server sends each second, as nearly as whole steps allow. Default: 30.
    #[reflect(range = 1..=1000, unit = "Hz")]
    pub send_rate: u32,
    /// How far in the past a client shows what it does not control. Default: 0.1.
    #[reflect(range = 0.0..=2.0, unit = "s")]
    pub interpolation: f32,
    /// The most that updates take, for each client. Default: 128.
    #[reflect(range = 1..=1000, unit = "kB/s")]
    pub bandwidth: u32,
    /// How long a silent peer is waited for. Default: 10.
    #[reflect(range = 1.0..=120.0, unit = "s")]
    pub timeout: f32,
}

impl Default for NetSettings {
    fn default() -> Self {
        Self {
            version: String::new(),
            port: 7777,
            max_players: 64,
            send_rate: 30,
            interpolation: 0.1,
            bandwidth: 128,
            timeout: 10.0,
        }
    }
}
