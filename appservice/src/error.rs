use std::net::SocketAddr;

use stackchan_protocol::text;

/// Why an appservice or an account cannot start, or has stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A port could not be opened.
    #[error("{}", cannot_listen(.key, .address, .error))]
    Listen {
        /// The key in `config.toml` that sets the address.
        key: &'static str,
        /// What it tried to listen on.
        address: SocketAddr,
        /// The system's reason.
        error: std::io::Error,
    },
    /// A setting or a sign-in is wrong. The text is for the operator.
    #[error("{0}")]
    Config(String),
    /// The store could not be opened, read or written.
    #[error(transparent)]
    Store(#[from] stackchan_store::Error),
}

fn cannot_listen(key: &str, address: &SocketAddr, error: &std::io::Error) -> String {
    text!("start-appservice-cannot-listen", key, address, error).in_process_language()
}
