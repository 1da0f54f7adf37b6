//! Which devices may use which agent id.

use std::net::IpAddr;

use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stackchan_protocol::{EndpointKind, ErrorCode, Hello, ProtocolError, text};
use subtle::ConstantTimeEq;

use crate::throttle::PerAddress;

const GUESS_BURST: u32 = 10;
const GUESSES_PER_SECOND: f64 = 0.2;

/// Binds an agent id to the secret that it first came with.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pairing {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) kind: Option<EndpointKind>,
    #[serde(default)]
    pub(crate) has_shell: bool,
    salt: String,
    secret_hash: String,
}

/// Checks join codes, slowly enough that they cannot be guessed.
pub(crate) struct JoinCode {
    code: String,
    guessers: PerAddress,
}

impl Pairing {
    pub(crate) fn new(hello: &Hello) -> Self {
        let salt = hex::encode(rand::random::<[u8; 16]>());

        Self {
            name: hello.card.display_name.clone(),
            kind: Some(hello.card.endpoint_kind),
            has_shell: hello.card.capabilities.shell,
            secret_hash: salted_hash(&salt, &hello.secret),
            salt,
        }
    }

    pub(crate) fn check(&self, hello: &Hello) -> Result<(), ProtocolError> {
        if same_secret(&salted_hash(&self.salt, &hello.secret), &self.secret_hash) {
            return Ok(());
        }
        let id = &hello.card.agent_id;
        Err(ProtocolError::because(ErrorCode::WrongSecret, text!("refusal-wrong-secret", id)))
    }
}

impl JoinCode {
    pub(crate) fn new(code: &str) -> Self {
        Self { code: code.to_owned(), guessers: PerAddress::new(GUESS_BURST, GUESSES_PER_SECOND) }
    }

    pub(crate) fn check(&mut self, given: &str, from: IpAddr) -> Result<(), ProtocolError> {
        let Some(guesses) = self.guessers.take(from) else {
            return Err(ProtocolError::because(ErrorCode::Flood, text!("refusal-guessing")));
        };
        if !same_secret(given.trim(), &self.code) {
            return Err(ProtocolError::because(ErrorCode::WrongJoinCode, text!("refusal-wrong-code")));
        }
        guesses.refund(1);
        Ok(())
    }
}

/// Eight characters that are hard to misread.
pub(crate) fn new_join_code() -> String {
    let letter = |_| char::from(*b"abcdefghjkmnpqrstuvwxyz23456789".choose(&mut rand::rng()).unwrap_or(&b'x'));
    (0..8).map(letter).collect()
}

/// Compares in a time that tells nothing of either.
pub(crate) fn same_secret(one: &str, other: &str) -> bool {
    Sha256::digest(one).ct_eq(&Sha256::digest(other)).into()
}

/// A token is random and long, so it needs no salt.
pub(crate) fn token_hash(token: &str) -> String {
    salted_hash("", token)
}

fn salted_hash(salt: &str, secret: &str) -> String {
    hex::encode(Sha256::new().chain_update(salt).chain_update(secret).finalize())
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn guessing_locks_out_only_the_guesser() {
        let guesser = Ipv4Addr::new(127, 0, 0, 2).into();
        let other = Ipv4Addr::LOCALHOST.into();
        let mut code = JoinCode::new("right");
        (0..50).for_each(|_| code.check("right", other).unwrap());
        (0..GUESS_BURST).for_each(|_| assert_eq!(code.check("x", guesser).unwrap_err().code, ErrorCode::WrongJoinCode));
        assert_eq!(code.check("right", guesser).unwrap_err().code, ErrorCode::Flood);
        assert!(code.check("right", other).is_ok());
    }
}
