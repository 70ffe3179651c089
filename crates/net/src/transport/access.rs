//! What keeps strangers out of a game.

/// What a server asks of those who join, or what a client offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    #[default]
    Open,
    /// The server's password.
    Password(String),
    /// What `make_token` gave. Only for a client.
    Token(String),
}

impl Access {
    /// A token wins over a password, and an empty one of either is none.
    pub fn new(password: Option<&str>, token: Option<&str>) -> Self {
        match (password.filter(|it| !it.is_empty()), token.filter(|it| !it.is_empty())) {
            (_, Some(token)) => Self::Token(token.into()),
            (Some(password), None) => Self::Password(password.into()),
            (None, None) => Self::Open,
        }
    }
}
