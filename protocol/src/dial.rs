//! How a dialler proves itself to a robot that listens, before the robot shows its secret.

use hmac::{Hmac, Mac};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use unicode_normalization::UnicodeNormalization;

/// A frame that only a dialled connection has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum DialFrame {
    /// From the robot, in place of its `hello`.
    Challenge {
        /// New for each connection.
        nonce: String,
    },
    /// From the dialler. The robot answers with `hello` or `wrongProof`.
    Proof {
        /// HMAC-SHA256 of `stackchan-dial NONCE` under the dial code, in hex.
        mac: String,
    },
    /// From the robot, which then hangs up.
    WrongProof,
    /// From the robot: another dialler has proved itself and takes over. Wait before dialling again.
    Replaced,
}

impl DialFrame {
    /// `None` for any other frame.
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// The answer to a challenge. The code may be as a person has typed it.
    pub fn proof(code: &str, nonce: &str) -> Self {
        let mut mac = Hmac::<Sha256>::new_from_slice(plain(code).as_bytes()).expect("HMAC takes a key of any length");
        mac.update(format!("stackchan-dial {nonce}").as_bytes());
        Self::Proof { mac: hex::encode(mac.finalize().into_bytes()) }
    }

    /// The text to send over the socket.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("frames have only string keys")
    }
}

/// A Japanese keyboard gives full-width letters, and `ー` for a hyphen.
fn plain(code: &str) -> String {
    let letters = code.nfkc().filter(|letter| !letter.is_whitespace() && !"-‐−ー".contains(*letter));
    letters.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_as_people_type_it_gives_the_proof_that_openssl_gives() {
        let mac = "e066838d16a9c367c6b9aa7ae2ecad31a10753759dad6ae352474d801574149b".to_owned();
        for typed in ["abcd2345wxyz", " ABCD-2345 wxyz\n", "ａｂｃｄー２３４５－ｗｘｙｚ"] {
            assert_eq!(DialFrame::proof(typed, "00ff"), DialFrame::Proof { mac: mac.clone() }, "{typed}");
        }
    }
}
