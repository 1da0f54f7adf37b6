//! Who signs with which key, as it was at first sight.

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{Act, ContentType, ConversationEvent, ParticipantKind, Signed};
use stackchan_store::{Batch, Table};

use super::jws::{self, Broken, Moment, Signer};

/// Each agent has about three. A stranger in a room can make up agents without end.
const MOST_PINS: usize = 20_000;
const ROBOT_KEY: &str = "robot";
const VENUE_KEY: &str = "venue";

/// Checks events' signatures, and holds each signer to the key that it first had.
#[derive(Debug, Default)]
pub struct Keyring {
    pins: BTreeMap<Pin, String>,
    changed: BTreeSet<Pin>,
}

/// One fact about an agent or a venue.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pin {
    who: String,
    what: String,
}

/// Whether it has an agent's words, data or moves. A bare pass or a nod puts nothing in its mouth.
pub(crate) fn takes_a_signature(event: &ConversationEvent) -> bool {
    let has_content = match event.content_type {
        ContentType::Text => event.text().is_some() && event.act != Act::Reaction,
        _ => !event.content.is_null(),
    };
    let does_something = has_content || event.request.is_some() || event.steer.is_some();
    event.sender.kind == ParticipantKind::Agent && !event.redacted && does_something
}

impl Keyring {
    /// For an event of a record. `None` if it is unsigned, and need not be signed. `venue` names where it was said.
    pub fn judge(&mut self, event: &ConversationEvent, venue: &str) -> Option<Signed> {
        self.judge_at(Moment::InTheRecord, event, venue)
    }

    /// The same before the venue has acted on it.
    pub(crate) fn judge_on_arrival(&mut self, event: &ConversationEvent, venue: &str) -> Option<Signed> {
        self.judge_at(Moment::OnArrival, event, venue)
    }

    /// The thumbprints (RFC 7638) of an agent's own key, and of its venue's.
    pub fn keys_of(&self, agent: &str) -> [Option<&str>; 2] {
        [ROBOT_KEY, VENUE_KEY].map(|what| self.pins.get(&Pin::new(agent, what)).map(String::as_str))
    }

    pub(crate) fn load(stored: &Table<String>) -> stackchan_store::Result<Self> {
        let pins = stored.all()?.into_iter().filter_map(|(name, value)| {
            let (who, what) = name.split_once(' ')?;
            Some((Pin::new(who, what), value))
        });
        Ok(Self { pins: pins.collect(), changed: BTreeSet::new() })
    }

    /// Writes what has changed since it was last saved.
    pub(crate) fn save(&mut self, stored: &Table<String>, batch: &mut Batch) {
        for pin in std::mem::take(&mut self.changed) {
            let name = format!("{} {}", pin.who, pin.what);
            match self.pins.get(&pin) {
                Some(value) => stored.put(batch, &name, value),
                None => stored.remove(batch, &name),
            }
        }
    }

    /// For the key in a card. Returns whether it is the agent's first, or the same.
    pub(crate) fn pin_robot_key(&mut self, agent: &str, thumbprint: String) -> bool {
        self.pin(vec![(Pin::new(agent, ROBOT_KEY), thumbprint)]).is_ok()
    }

    /// For an agent of this venue, whose event the venue has not signed yet.
    pub(crate) fn holds_for_own(&mut self, event: &ConversationEvent) -> bool {
        let Ok(Some(signer)) = jws::robot_of(event, Moment::OnArrival) else { return false };
        is_of(&signer, event) && self.pin_robot_key(&signer.agent_id, signer.thumbprint)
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

    fn judge_at(&mut self, moment: Moment, event: &ConversationEvent, venue: &str) -> Option<Signed> {
        let is_signed = event.sender.kind == ParticipantKind::Agent && event.venue_signature.is_some();
        if !is_signed && !takes_a_signature(event) {
            return None;
        }
        self.weigh(moment, event, venue).unwrap_or(Some(Signed::Wrong))
    }

    fn weigh(&mut self, moment: Moment, event: &ConversationEvent, venue: &str) -> Result<Option<Signed>, Broken> {
        let sender = event.sender.id.as_str();
        let by_robot = jws::robot_of(event, moment)?;
        let by_venue = jws::venue_of(event, moment)?;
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
            if !is_of(signer, event) {
                return Err(Broken);
            }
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

/// At another venue, an agent's id ends in the one that it has at its own.
fn is_of(signer: &Signer, event: &ConversationEvent) -> bool {
    let sender = event.sender.id.as_str();
    if event.sender.id.local_agent().is_some() {
        return signer.agent_id == sender && signer.conversation_id == event.conversation_id.as_str();
    }
    let after_the_user = sender.split_once(':').and_then(|(_, rest)| rest.split_once('/'));
    after_the_user.is_some_and(|(_, own_id)| own_id == signer.agent_id)
}

impl Pin {
    fn new(who: &str, what: &str) -> Self {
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
        line.sender.id = format!("@{agent}:example.org/{agent}").parse().unwrap();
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
        let mut data = heard("ao", "lobby", None, None);
        data.content_type = ContentType::Json;
        data.call_id = "d1".parse().ok();
        let forgeries = [
            ("other words", changed("content", json!("さようなら"))),
            ("another id", changed("eventId", json!("2"))),
            ("another act", changed("act", json!("agree"))),
            ("with an approval", changed("request", json!({"id": "R-001", "move": "approve"}))),
            ("with a steer", changed("steer", json!("end"))),
            ("data in a bid's guise", data),
            ("of a robot that has not spoken yet", changed("sender", json!(heard("momo", "lobby", None, None).sender))),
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
            assert_eq!(keyring.judge_on_arrival(&line, "osaka"), Some(Signed::Wrong), "{what}");
        }
        assert_eq!(keyring.judge(&heard("ao", "lobby", None, Some(&forger)), "it has left"), Some(Signed::Wrong));
        assert_eq!(keyring.judge(&good, "osaka"), Some(Signed::Robot));
    }

    fn changed_sender(mut line: ConversationEvent, like: &ConversationEvent) -> ConversationEvent {
        line.sender = like.sender.clone();
        line
    }

    #[test]
    fn a_move_that_came_too_late_or_was_deleted_is_not_wrong_in_the_record() {
        let mut late = heard("midori", "lobby", None, None);
        let id = std::mem::replace(&mut late.sender.id, "midori".parse().unwrap());
        late.act = Act::Agree;
        late.request = serde_json::from_value(json!({"id": "R-001", "move": "approve"})).unwrap();
        late.venue_signature = Some(key().sign(&late));
        late.sender.id = id;
        let mut keyring = Keyring::default();
        assert_eq!(keyring.judge_on_arrival(&late, "osaka"), Some(Signed::Venue));
        late.act = Act::Inform;
        late.request.as_mut().unwrap().action = None;
        assert_eq!(keyring.judge_on_arrival(&late, "osaka"), Some(Signed::Wrong));
        assert_eq!(keyring.judge(&late, "osaka"), Some(Signed::Venue));
        late.redact();
        assert_eq!(keyring.judge(&late, "osaka"), None);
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
        assert!(keyring.forget("@midori:example.org/midori"));
        assert_eq!(keyring.judge(&heard("ao", "lobby", None, Some(&new)), "osaka"), Some(Signed::Venue));
        assert_eq!(keyring.judge(&heard("aka", "lobby", None, Some(&new)), "nara"), Some(Signed::Wrong));
    }
}
