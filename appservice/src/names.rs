//! The Matrix names of a venue's users and rooms. No two venues, agents or conversations share one.

use std::sync::Arc;

use ruma::{OwnedRoomAliasId, OwnedServerName, OwnedUserId, UserId};
use sha2::{Digest, Sha256};
use stackchan_protocol::{AgentId, ConversationId, ParticipantId, VenueName, text};

use crate::rate_limit::RateLimit;

pub(crate) const PREFIX: &str = "_stackchan_";
const ID_BYTES: usize = 255;
/// Leaves room in an id for the longest venue name, escaped, and a hash.
const SERVER_NAME_BYTES: usize = 70;

/// The server's name, if puppets can be named on it.
pub fn check_server_name(name: &str) -> Result<OwnedServerName, String> {
    match name.parse::<OwnedServerName>() {
        Ok(parsed) if name.len() <= SERVER_NAME_BYTES => Ok(parsed),
        _ => {
            Err(text!("homeserver-bad-name", name = format!("{name:?}"), most = SERVER_NAME_BYTES)
                .in_process_language())
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Names {
    pub(crate) venue: VenueName,
    /// The user that speaks for the venue itself.
    pub(crate) host: OwnedUserId,
    server: OwnedServerName,
    users: Users,
}

#[derive(Debug, Clone)]
enum Users {
    /// A user for each agent, whose localpart starts with this.
    Puppets { stem: String },
    /// One user for all.
    Account { limit: Arc<RateLimit> },
}

impl Names {
    pub(crate) fn new(venue: &VenueName, server: &OwnedServerName) -> Self {
        let stem = format!("{PREFIX}{}", escape(venue.as_str(), is_localpart_safe));
        let host = format!("@{stem}:{server}").parse().expect("it is escaped and short");
        Self { venue: venue.clone(), host, server: server.clone(), users: Users::Puppets { stem } }
    }

    pub(crate) fn of_account(venue: &VenueName, user: &UserId, limit: Arc<RateLimit>) -> Self {
        let host = user.to_owned();
        let server = user.server_name().to_owned();
        Self { venue: venue.clone(), host, server, users: Users::Account { limit } }
    }

    /// For a room in which a puppet stands for its venue, such as a direct chat.
    pub(crate) fn with_host(&self, puppet: OwnedUserId) -> Self {
        Self { host: puppet, ..self.clone() }
    }

    pub(crate) fn is_account(&self) -> bool {
        matches!(self.users, Users::Account { .. })
    }

    pub(crate) fn has_a_tight_limit(&self) -> bool {
        matches!(&self.users, Users::Account { limit } if limit.is_tight())
    }

    pub(crate) fn pace_ms(&self) -> u64 {
        if let Users::Account { limit } = &self.users { limit.interval().as_millis() as u64 } else { 0 }
    }

    pub(crate) fn puppet(&self, agent: &AgentId) -> OwnedUserId {
        let Users::Puppets { stem } = &self.users else { return self.host.clone() };
        let start = format!("@{stem}_");
        let mut name = escape(agent.as_str(), |c| c == '_' || is_localpart_safe(c));
        if start.len() + name.len() + 1 + self.server.as_str().len() > ID_BYTES {
            // No escaped name has "==" in it.
            name = format!("=={}", hex::encode(&Sha256::digest(agent.as_str())[..10]));
        }
        format!("{start}{name}:{}", self.server).parse().expect("it is escaped and short")
    }

    pub(crate) fn alias(&self, conversation: &ConversationId) -> Option<OwnedRoomAliasId> {
        let venue = escape(self.venue.as_str(), |c| !matches!(c, '_' | ':' | '='));
        let conversation = escape(conversation.as_str(), |c| !matches!(c, ':' | '='));
        // An account shares its server with strangers, and the prefix may be an appservice's.
        let start = if self.is_account() { format!("stackchan_{}_", self.host.localpart()) } else { PREFIX.to_owned() };
        format!("#{start}{venue}_{conversation}:{}", self.server).parse().ok()
    }

    /// Whether the user is this venue's host or one of its puppets.
    pub(crate) fn owns(&self, user: &UserId) -> bool {
        let Users::Puppets { stem } = &self.users else { return user == self.host };
        let rest = user.localpart().strip_prefix(stem);
        user.server_name() == self.server && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    }

    /// The user that speaks for one of this venue's participants.
    pub(crate) fn user_of(&self, id: &ParticipantId) -> OwnedUserId {
        id.local_agent().map_or_else(|| self.host.clone(), |agent| self.puppet(&agent))
    }

    /// From this venue's id for a participant to the room's: a user, then `/` and an agent id if it is not the user.
    pub(crate) fn to_room(&self, id: &ParticipantId) -> ParticipantId {
        match id {
            _ if *id == ParticipantId::host() => room_id(&self.host, None),
            _ if id.is_local_person() || id.local_agent().is_some() => room_id(&self.user_of(id), Some(id.as_str())),
            _ => id.clone(),
        }
    }

    /// The reverse. Only this venue's own users can come out as its own participants.
    pub(crate) fn to_venue(&self, id: &ParticipantId) -> ParticipantId {
        let Some((_, inner)) = split(id) else { return unknown() };
        let own = inner.map_or(Some(ParticipantId::host()), |inner| inner.parse().ok());
        own.filter(|own| self.to_room(own) == *id && own != id).unwrap_or_else(|| id.clone())
    }

    /// The same for one who speaks or is spoken to. An account's bare id is then its owner, and not the venue.
    pub(crate) fn speaker_to_venue(&self, id: &ParticipantId) -> ParticipantId {
        if self.is_account() && id.as_str() == self.host { id.clone() } else { self.to_venue(id) }
    }
}

/// Whether some appservice of ours made the user, so that it is no person.
pub(crate) fn is_bridged(user: &UserId) -> bool {
    user.localpart().starts_with(PREFIX)
}

pub(crate) fn host_of_puppet(user: &UserId) -> Option<String> {
    let (venue, _) = user.localpart().strip_prefix(PREFIX)?.split_once('_')?;
    Some(format!("@{PREFIX}{venue}:{}", user.server_name()))
}

/// Whether `user` is that host itself, or one of its puppets.
pub(crate) fn speaks_for(host: &UserId, user: &UserId) -> bool {
    user == host || host_of_puppet(user).is_some_and(|its_host| its_host == host.as_str())
}

/// The venue's name, if the user is the host of one.
pub(crate) fn venue_of_host(user: &UserId) -> Option<String> {
    let escaped = user.localpart().strip_prefix(PREFIX).filter(|rest| !rest.contains('_'))?.replace('=', "%");
    Some(percent_encoding::percent_decode_str(&escaped).decode_utf8_lossy().into_owned())
}

pub(crate) fn room_id(user: &UserId, inner: Option<&str>) -> ParticipantId {
    let id = inner.map_or_else(|| user.to_string(), |inner| format!("{user}/{inner}"));
    // Historical user ids may hold characters that no participant id does.
    id.parse().unwrap_or_else(|_| unknown())
}

/// The user and the agent id within a room's id for a participant. A localpart may have a `/`; a server name may not.
pub(crate) fn split(id: &ParticipantId) -> Option<(&UserId, Option<&str>)> {
    let id = id.as_str();
    let colon = id.find(':')?;
    let (user, inner) = match id[colon..].find('/') {
        Some(slash) => (&id[..colon + slash], Some(&id[colon + slash + 1..])),
        None => (id, None),
    };
    Some((user.try_into().ok()?, inner))
}

fn unknown() -> ParticipantId {
    "@unknown".parse().expect("it is a valid id")
}

fn is_localpart_safe(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '.' | '-')
}

/// Writes each byte of an unsafe character as `=` and two hex digits.
fn escape(text: &str, is_safe: impl Fn(char) -> bool) -> String {
    let escaped = |c: char| c.to_string().bytes().map(|byte| format!("={byte:02x}")).collect();
    text.chars().map(|c| if is_safe(c) { c.to_string() } else { escaped(c) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(venue: &str) -> Names {
        Names::new(&venue.parse().unwrap(), &"example.org".parse().unwrap())
    }

    fn puppet(venue: &str, agent: &str) -> OwnedUserId {
        names(venue).puppet(&agent.parse().unwrap())
    }

    #[test]
    fn capitals_kana_and_mac_addresses_make_distinct_valid_users() {
        assert_eq!(puppet("tokyo", "midori"), "@_stackchan_tokyo_midori:example.org");
        assert_eq!(puppet("tokyo", "A:み"), "@_stackchan_tokyo_=41=3a=e3=81=bf:example.org");
        let longest = [puppet(&"東".repeat(16), &"あ".repeat(21)), puppet(&"東".repeat(16), &"い".repeat(21))];
        assert_ne!(longest[0], longest[1]);
        longest.iter().for_each(|user| user.validate_strict().unwrap());
    }

    #[test]
    fn no_venue_can_name_another_s_users_or_rooms() {
        assert_ne!(puppet("a", "b_c"), puppet("a_b", "c"));
        assert_ne!(puppet("a", "b"), names("a_b").host);
        assert!(!names("a").owns(&puppet("a_b", "c")) && !names("a").owns(&puppet("ab", "c")));
        assert_ne!(names("a").alias(&"b_c".parse().unwrap()), names("a_b").alias(&"c".parse().unwrap()));
    }

    #[test]
    fn ids_come_back_as_they_went_and_strangers_never_become_locals() {
        let names = names("tokyo");
        for id in ["midori", "a/b", "@host", "@operator", "@bystander", "@alice:example.org", "@a/b:example.org/robot"]
        {
            assert_eq!(names.to_venue(&names.to_room(&id.parse().unwrap())).as_str(), id);
        }
        for id in ["midori", "@host", "@mallory:example.org/midori", "@_stackchan_tokyo_ao:example.org/midori"] {
            let seen = names.to_venue(&id.parse().unwrap());
            assert!(seen.local_agent().is_none() && seen != ParticipantId::host(), "{id}");
        }
    }
}
