//! `log --verify`: checks a record's signatures afresh, with no network and no keys but those in the record.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use stackchan_conversation::Entry;
use stackchan_gateway::{Keyring, api::Record};
use stackchan_protocol::{ParticipantKind, Signed};

use crate::{
    process::{printable, say},
    words::words,
};

#[derive(Default)]
pub(crate) struct Verification {
    keyring: Keyring,
    counts: BTreeMap<Option<Signed>, usize>,
    /// By id and name.
    speakers: BTreeSet<(String, String)>,
}

impl Verification {
    pub(crate) fn check(&mut self, record: &Record) -> Result<()> {
        let Entry::Event { event, venue } = &record.entry else { return Ok(()) };
        let is_here = event.sender.id.local_agent().is_some();
        let venue = if is_here { "" } else { venue.as_deref().unwrap_or(event.sender.id.as_str()) };
        let found = self.keyring.judge(event, venue);
        // The gateway knew keys that this record may not hold. And a signature may have been taken out since.
        let was_otherwise = event.signed.is_some() && event.signed != found;
        let verdict = if was_otherwise { Some(Signed::Wrong) } else { found };
        if verdict.is_none() && (event.sender.kind != ParticipantKind::Agent || !event.is_a_message() || event.redacted)
        {
            return Ok(());
        }
        *self.counts.entry(verdict).or_default() += 1;
        self.speakers.insert((event.sender.id.to_string(), event.sender.name.clone()));
        if verdict == Some(Signed::Wrong) {
            let said = event.text().map_or_else(|| event.content.to_string(), str::to_owned);
            say(printable(&words!("cli-verify-wrong", number = record.number, name = event.sender.name, said)))?;
        }
        Ok(())
    }

    pub(crate) fn conclude(self) -> Result<()> {
        for (id, name) in &self.speakers {
            let [own, venue] = self.keyring.keys_of(id).map(|key| key.unwrap_or("-"));
            say(printable(&words!("cli-verify-keys", name, own, venue)))?;
        }
        let [robot, venue, unsigned, wrong] = [Some(Signed::Robot), Some(Signed::Venue), None, Some(Signed::Wrong)]
            .map(|verdict| self.counts.get(&verdict).copied().unwrap_or(0));
        say(words!("cli-verify-counts", robot, venue, unsigned, wrong))?;
        ensure!(wrong == 0, words!("cli-verify-failed"));
        Ok(())
    }
}
