//! The mark that makes a field cross the network.

use super::Reflect;

/// How a field is replicated. By default the server sends its exact value to every player, whenever
/// it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Replicate {
    /// Rounds a number or a vector to multiples of this, or a rotation to so many degrees. Default: 0, exact.
    #[reflect(range = 0.0..=1e9)]
    pub step: f64,
    /// The most changes that are sent each second. Default: 0, one in every update.
    #[reflect(range = 0.0..=1000.0, unit = "Hz")]
    pub rate: f64,
    /// Whether a change waits until it is pushed. Default: false.
    pub on_request: bool,
    /// Whether a number, vector or rotation glides from one update to the next. Default: false.
    pub smooth: bool,
    /// Whether only the entity's owner is told. Default: false.
    pub owner_only: bool,
    /// Whether the entity's owner sets it, and the server passes that on. Default: false.
    pub owner_writes: bool,
    /// Whether only an owner who predicts the entity is told. Default: false.
    pub for_prediction: bool,
    /// The least and the most that the server accepts from the owner, for each number. Default: any.
    pub accept: Option<[f64; 2]>,
}

impl Replicate {
    /// A mark with no options.
    pub const PLAIN: Self = Self {
        step: 0.0,
        rate: 0.0,
        on_request: false,
        smooth: false,
        owner_only: false,
        owner_writes: false,
        for_prediction: false,
        accept: None,
    };
}
