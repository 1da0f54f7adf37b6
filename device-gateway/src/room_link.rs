//! A link that admits a friend's venue to a room, and the knock that shows that a venue has one.

use std::fmt;

use hmac::{Hmac, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sha2::Sha256;
use stackchan_protocol::{Text, VenueName, text};

/// No web address, so no chat app fetches it for a preview. It has nothing that a shell would need quoted.
const START: &str = "stackchan://join/";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b':');
const SECRET_BYTES: usize = 16;
const PROOF_BYTES: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct RoomLink {
    /// Its id, with `?via=` and a server.
    pub(crate) room: String,
    pub(crate) secret: String,
}

impl RoomLink {
    pub(crate) fn new(room: String) -> Self {
        Self { room, secret: hex::encode(rand::random::<[u8; SECRET_BYTES]>()) }
    }

    /// `None` if the text has no such link. What a chat or a mail has put around one is ignored.
    pub(crate) fn find_in(text: &str) -> Option<Result<Self, Text>> {
        let start = text.to_ascii_lowercase().find(START)? + START.len();
        let is_of_the_link = |c: char| c.is_ascii_alphanumeric() || "%.-_:/".contains(c);
        let path =
            text[start..].split(|c| !is_of_the_link(c)).next().unwrap_or_default().trim_end_matches(['.', '/', ':']);
        let parts: Vec<_> = path.split('/').map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        Some(match &parts[..] {
            [id, server, secret]
                if id.starts_with('!') && hex::decode(&**secret).is_ok_and(|it| it.len() == SECRET_BYTES) =>
            {
                Ok(Self { room: format!("{id}?via={server}"), secret: secret.to_ascii_lowercase() })
            }
            _ => Err(text!("refusal-broken-link")),
        })
    }
}

impl fmt::Display for RoomLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, server) = self.room.split_once("?via=").unwrap_or((&self.room, ""));
        let [id, server] = [id, server].map(|part| utf8_percent_encode(part, ESCAPED));
        write!(formatter, "{START}{id}/{server}/{}", self.secret)
    }
}

/// The whole room can read a knock. So it holds no secret, only a proof that is good for this one user.
pub(crate) fn reason_for(secret: &str, user: &str, venue: &VenueName) -> String {
    let proof = mac_of(secret, user).finalize().into_bytes();
    format!("Stack-chan: {venue} [{}]", hex::encode(&proof[..PROOF_BYTES]))
}

/// A knock's words, and its proof if it has one.
pub(crate) fn split_reason(reason: &str) -> (&str, Option<Vec<u8>>) {
    let with_proof = || {
        let (words, proof) = reason.strip_suffix(']')?.rsplit_once(" [")?;
        Some((words, Some(hex::decode(proof).ok().filter(|proof| proof.len() == PROOF_BYTES)?)))
    };
    with_proof().unwrap_or((reason, None))
}

pub(crate) fn is_proof_of(secret: &str, user: &str, proof: &[u8]) -> bool {
    mac_of(secret, user).verify_truncated_left(proof).is_ok()
}

fn mac_of(secret: &str, user: &str) -> Hmac<Sha256> {
    Hmac::new_from_slice(secret.as_bytes()).expect("it takes a key of any length").chain_update(user)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_read_as_people_paste_it_and_one_that_is_cut_is_named() {
        for room in ["!abc:example.org?via=example.org", "!a-b_C?via=[::1]:8448"] {
            let link = RoomLink::new(room.to_owned());
            let text = link.to_string();
            assert!(!text.contains(['!', '?', '&', '#', '[', ' ']), "{text}");
            let capital = text.replace("stackchan", "Stackchan");
            for pasted in [
                format!(" {text}\r\n"),
                format!("<{text}>"),
                format!("これです「{text}」。"),
                format!("Join: {text}."),
                capital,
            ] {
                assert!(RoomLink::find_in(&pasted) == Some(Ok(link.clone())), "{pasted}");
            }
            assert!(RoomLink::find_in(&text[..text.len() - 2]).is_some_and(|read| read.is_err()));
        }
        assert!(RoomLink::find_in("#talk:example.org").is_none());
    }

    #[test]
    fn a_knock_shows_no_secret_and_its_proof_serves_nobody_else() {
        let secret = RoomLink::new(String::new()).secret;
        let reason = reason_for(&secret, "@a:example.org", &"osaka".parse().unwrap());
        let (words, proof) = split_reason(&reason);
        assert!(words == "Stack-chan: osaka" && !reason.contains(&secret));
        let checks = [(&*secret, "@a:example.org"), (&secret, "@b:example.org"), ("other", "@a:example.org")];
        assert_eq!(
            checks.map(|(secret, user)| is_proof_of(secret, user, proof.as_ref().unwrap())),
            [true, false, false]
        );
        assert_eq!(split_reason("let me in [00]"), ("let me in [00]", None));
    }
}
