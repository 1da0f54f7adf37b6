//! Who signs with which key, as it was at first sight.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{Act, ConversationEvent, ParticipantKind, Signed};

use super::jws::{self, Broken};

/// Each agent has about four. A stranger in a room can make up agents without end.
const MOST_PINS: usize = 20_000;
const ROBOT_KEY: &str = "robot";
const VENUE_KEY: &str = "venue";
const OWN_ID: &str = "agent";

/// Checks events' signatures, and holds each signer to the key that it first had.
#[derive(Debug, Default)]
pub struct Keyring {
    pins: BTreeMap<Pin, String>,
    /// Since they were last taken.
    changed: BTreeSet<Pin>,
}

/// One fact about an agent or a venue.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pin {
    pub(crate) who: String,
    pub(crate) what: String,
}

/// Whether it is an agent's words or data. Passes and nods put nothing in its mouth.
pub(crate) fn takes_a_signature(event: &ConversationEvent) -> bool {
    let says_something = event.is_a_message() || (event.text().is_some() && event.act != Act::Reaction);
    event.sender.kind == ParticipantKind::Agent && says_something
}

impl Keyring {
    /// `None` for an event that is unsigned, and need not be signed. `venue` names where it was said.
    pub fn judge(&mut self, event: &ConversationEvent, venue: &str) -> Option<Signed> {
        if !takes_a_signature(event) {
            return None;
        }
        self.weigh(event, venue).unwrap_or(Some(Signed::Wrong))
    }

    /// The thumbprints (RFC 7638) of an agent's own key, and of its venue's.
    pub fn keys_of(&self, agent: &str) -> [Option<&str>; 2] {
        [ROBOT_KEY, VENUE_KEY].map(|what| self.pins.get(&Pin::new(agent, what)).map(String::as_str))
    }

    pub(crate) fn with(pins: impl Iterator<Item = (Pin, String)>) -> Self {
        Self { pins: pins.collect(), changed: BTreeSet::new() }
    }

    /// For the key in a card. Returns whether it is the agent's first, or the same.
    pub(crate) fn pin_robot_key(&mut self, agent: &str, thumbprint: String) -> bool {
        self.pin(vec![(Pin::new(agent, ROBOT_KEY), thumbprint)]).is_ok()
    }

    /// For an agent of this venue, whose event the venue has not signed yet. Its ids must be the ones that it signed.
    pub(crate) fn holds_for_own(&mut self, event: &ConversationEvent) -> bool {
        let Ok(Some(signer)) = jws::robot_of(event) else { return false };
        signer.agent_id == event.sender.id.as_str()
            && signer.conversation_id == event.conversation_id.as_str()
            && self.pin_robot_key(&signer.agent_id, signer.thumbprint)
    }

    /// Also forgets its venue and that venue's other agents. Returns whether anything was known.
    pub(crate) fn forget(&mut self, agent: &str) -> bool {
        let its_venue = self.pins.get(&Pin::new(agent, VENUE_KEY));
        let of_that_venue = self.pins.iter().filter(|(pin, key)| pin.what == VENUE_KEY && Some(*key) == its_venue);
        let all: BTreeSet<_> = of_that_venue.map(|(pin, _)| pin.who.clone()).chain([agent.to_owned()]).collect();
        let count = self.pins.len();
        self.changed.extend(self.pins.extract_if(.., |pin, _| all.contains(&pin.who)).map(|(pin, _)| pin));
        self.pins.len() < count
    }

    /// With `None` for one that has gone.
    pub(crate) fn take_changes(&mut self) -> Vec<(Pin, Option<String>)> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        changed.map(|pin| (pin.clone(), self.pins.get(&pin).cloned())).collect()
    }

    fn weigh(&mut self, event: &ConversationEvent, venue: &str) -> Result<Option<Signed>, Broken> {
        let sender = event.sender.id.as_str();
        let by_robot = jws::robot_of(event)?;
        let by_venue = jws::venue_of(event)?;
        // The agent's own pin holds once it has left, when the room no longer says which venue it was at.
        let venue_pins = [sender, venue].map(|who| Pin::new(who, VENUE_KEY));
        let mut claims = Vec::new();
        match &by_venue {
            Some(signer) => claims.extend(venue_pins.map(|pin| (pin, signer.thumbprint.clone()))),
            None if venue_pins.iter().any(|pin| self.pins.contains_key(pin)) => return Err(Broken),
            None => {}
        }
        claims.extend(by_robot.iter().map(|signer| (Pin::new(sender, ROBOT_KEY), signer.thumbprint.clone())));
        for signer in by_robot.iter().chain(&by_venue) {
            claims.push((Pin::new(sender, OWN_ID), signer.agent_id.clone()));
            claims.push((Pin::new(sender, &format!("in {}", event.conversation_id)), signer.conversation_id.clone()));
        }
        let is_pinned = self.pin(claims)?;
        Ok(match (by_robot, by_venue) {
            (Some(_), _) if is_pinned => Some(Signed::Robot),
            (None, Some(_)) if is_pinned => Some(Signed::Venue),
            _ => None,
        })
    }

    /// Pins all or none. Returns whether there was room.
    fn pin(&mut self, claims: Vec<(Pin, String)>) -> Result<bool, Broken> {
        let mut new = BTreeMap::new();
        for (pin, value) in claims {
            match self.pins.get(&pin).or(new.get(&pin)) {
                Some(known) if *known != value => return Err(Broken),
                Some(_) => {}
                None => drop(new.insert(pin, value)),
            }
        }
        if self.pins.len() + new.len() > MOST_PINS {
            tracing::warn!("{MOST_PINS} facts about keys are kept, so a new signer counts as unsigned");
            return Ok(false);
        }
        self.changed.extend(new.keys().cloned());
        self.pins.extend(new);
        Ok(true)
    }
}

impl Pin {
    pub(crate) fn new(who: &str, what: &str) -> Self {
        Self { who: who.to_owned(), what: what.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use stackchan_protocol::ParticipantRef;

    use super::*;
    use crate::signing::VenueKey;

    fn key() -> VenueKey {
        VenueKey::of(&VenueKey::generate()).unwrap()
    }

    /// As another venue has it, under ids of its own.
    fn heard(agent: &str, talk: &str, robot: Option<&VenueKey>, venue: Option<&VenueKey>) -> ConversationEvent {
        let sender = ParticipantRef { id: agent.parse().unwrap(), name: agent.into(), kind: ParticipantKind::Agent };
        let mut line = ConversationEvent::new(
            talk.parse().unwrap(),
            "1".parse().unwrap(),
            sender,
            Act::Inform,
            "こんにちは".into(),
        );
        line.signature = robot.map(|key| key.sign_as_a_robot(&line));
        line.venue_signature = venue.map(|key| key.sign(&line));
        line.conversation_id = "here".parse().unwrap();
        line.sender.id = format!("@{agent}:example.org").parse().unwrap();
        line
    }

    #[test]
    fn whatever_a_homeserver_does_to_a_line_is_noticed() {
        let [robot, venue, forger] = [(); 3].map(|()| key());
        let mut keyring = Keyring::default();
        let good = heard("midori", "lobby", Some(&robot), Some(&venue));
        assert_eq!(keyring.judge(&good, "osaka"), Some(Signed::Robot));
        assert_eq!(keyring.judge(&heard("ao", "lobby", None, Some(&venue)), "osaka"), Some(Signed::Venue));
        let changed = |field: &str, value| {
            let mut line = json!(good);
            line[field] = value;
            serde_json::from_value(line).unwrap()
        };
        let forgeries = [
            ("other words", changed("content", json!("さようなら"))),
            ("another id", changed("eventId", json!("2"))),
            ("another act", changed("act", json!("agree"))),
            ("made private", changed("private", json!(true))),
            ("without the robot's signature", changed("signature", json!(null))),
            ("without the venue's", changed("venueSignature", json!(null))),
            ("with rubbish for the venue's", changed("venueSignature", json!("a..b"))),
            ("unsigned, of a new robot", heard("kiiro", "lobby", None, None)),
            ("signed by another, of a new robot", heard("kiiro", "lobby", None, Some(&forger))),
            ("a first key for a robot that had none", heard("ao", "lobby", Some(&forger), None)),
            ("the venue's own forgery", heard("midori", "lobby", Some(&forger), Some(&venue))),
            ("from another conversation", heard("midori", "games", Some(&robot), Some(&venue))),
            ("another robot's", changed_sender(heard("ao", "lobby", None, Some(&venue)), &good)),
        ];
        for (what, line) in forgeries {
            assert_eq!(keyring.judge(&line, "osaka"), Some(Signed::Wrong), "{what}");
        }
        assert_eq!(keyring.judge(&heard("ao", "lobby", None, Some(&forger)), "it has left"), Some(Signed::Wrong));
        assert_eq!(keyring.judge(&good, "osaka"), Some(Signed::Robot));
    }

    fn changed_sender(mut line: ConversationEvent, like: &ConversationEvent) -> ConversationEvent {
        line.sender = like.sender.clone();
        line
    }

    #[test]
    fn a_venue_that_never_signs_and_an_opaque_signature_are_not_wrong() {
        let mut line = heard("midori", "lobby", None, None);
        line.signature = Some("hmac:abc..def".into());
        assert_eq!(Keyring::default().judge(&line, "osaka"), None);
    }

    #[test]
    fn forgetting_one_robot_lets_its_whole_venue_begin_anew_and_no_other() {
        let [old, new, other] = [(); 3].map(|()| key());
        let mut keyring = Keyring::default();
        let mut judge = |agent, key, venue| keyring.judge(&heard(agent, "lobby", None, Some(key)), venue);
        assert!(
            [("midori", &old, "osaka"), ("ao", &old, "osaka"), ("aka", &other, "nara")]
                .into_iter()
                .all(|(agent, key, venue)| judge(agent, key, venue) == Some(Signed::Venue))
        );
        assert!(keyring.forget("@midori:example.org"));
        assert_eq!(keyring.judge(&heard("ao", "lobby", None, Some(&new)), "osaka"), Some(Signed::Venue));
        assert_eq!(keyring.judge(&heard("aka", "lobby", None, Some(&new)), "nara"), Some(Signed::Wrong));
    }
}
