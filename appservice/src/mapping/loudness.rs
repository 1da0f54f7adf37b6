//! Which messages notify people. By Matrix's default rules an `m.text` does and an `m.notice` does not, whatever either
//! mentions. So the type says whether a person is called, and the structured event says whether it is spoken.

use ruma::UserId;
use serde_json::{Value, json};

use super::{EVENT, MESSAGE, Outgoing};
use crate::names;

const LOUD: &str = "m.text";
const QUIET: &str = "m.notice";

impl Outgoing {
    /// The people whom it mentions.
    pub(crate) fn called(&self) -> impl Iterator<Item = &UserId> {
        let mentioned = self.content["m.mentions"]["user_ids"].as_array().into_iter().flatten();
        mentioned.filter_map(|user| <&UserId>::try_from(user.as_str()?).ok()).filter(|user| !names::is_bridged(user))
    }

    /// Whether a person is waiting to read it.
    pub(crate) fn is_awaited(&self) -> bool {
        self.content[EVENT]["notice"] == true || self.called().next().is_some()
    }

    /// Unless `is_for_new_readers`, every line stays an `m.text`, since the first release speaks no other.
    pub(crate) fn set_loudness(&mut self, is_for_new_readers: bool) {
        if self.kind != MESSAGE || !self.content[EVENT].is_object() {
            return;
        }
        // Nobody is notified of their own events.
        let calls = self.called().any(|user| user != self.sender);
        let content = &mut self.content;
        if calls && content["msgtype"] == QUIET {
            content["msgtype"] = LOUD.into();
            // This keeps the first release from speaking it.
            content[EVENT]["messageKind"] = "report".into();
        } else if !calls && content["msgtype"] == LOUD && is_for_new_readers {
            content["msgtype"] = QUIET.into();
            content[EVENT]["notice"] = false.into();
        }
    }

    /// What stands in clear beside its ciphertext, for the homeserver's push rules.
    pub(crate) fn hint(&self) -> Option<(&'static str, Value)> {
        let is_quiet = self.kind != MESSAGE || self.content["msgtype"] != LOUD;
        is_quiet.then(|| ("msgtype", json!(QUIET)))
    }
}

/// Whether a message's structured event is a notice, which is never spoken.
pub(super) fn is_a_notice(content: &Value, structured: &Value) -> bool {
    structured["notice"].as_bool().unwrap_or(content["msgtype"] == QUIET)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_calls_another_person_is_loud_and_a_reader_still_tells_lines_from_notices() {
        for (is_notice, mentioned, is_for_new_readers, expected) in [
            (false, "@_stackchan_osaka_ao:b", true, QUIET),
            (false, "@owner:a", true, QUIET),
            (false, "@friend:b", true, LOUD),
            (false, "@_stackchan_osaka_ao:b", false, LOUD),
            (true, "@owner:a", true, QUIET),
            (true, "@friend:b", false, LOUD),
        ] {
            let (msgtype, structured) = if is_notice { (QUIET, json!({"notice": true})) } else { (LOUD, json!({})) };
            let content = json!({"msgtype": msgtype, "m.mentions": {"user_ids": [mentioned]}, EVENT: structured});
            let mut message = Outgoing { sender: "@owner:a".parse().unwrap(), kind: MESSAGE, content };
            message.set_loudness(is_for_new_readers);
            assert_eq!(
                (message.content["msgtype"].as_str(), message.hint().is_some()),
                (Some(expected), expected == QUIET)
            );
            assert_eq!(is_a_notice(&message.content, &message.content[EVENT]), is_notice);
        }
    }
}
