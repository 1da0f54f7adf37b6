use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_protocol::text;

/// What a venue's operator allows people, by user ID, by server name, or for all with `*`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, Level>")]
pub struct Permissions(BTreeMap<String, Level>);

/// What a Matrix user may do at a venue, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Nothing that they write reaches the venue.
    Block,
    /// They are heard in the rooms that the venue is in.
    #[default]
    Relay,
    /// They may also invite its robots.
    User,
    /// They also count as moderators, whatever their power in the room.
    Admin,
}

impl Permissions {
    /// The most specific entry decides. `owner` is the user on whose behalf this one acts.
    pub fn level_of(&self, user: &str, owner: Option<&str>) -> Level {
        let server = user.split_once(':').map_or("", |(_, server)| server);
        [user, owner.unwrap_or(user), server, "*"]
            .into_iter()
            .find_map(|key| self.0.get(key).copied())
            .unwrap_or_default()
    }

    /// Whether at least one entry allows inviting the venue's robots.
    pub fn lets_anyone_invite(&self) -> bool {
        self.0.values().any(|level| *level >= Level::User)
    }
}

impl TryFrom<BTreeMap<String, Level>> for Permissions {
    type Error = String;

    fn try_from(levels: BTreeMap<String, Level>) -> Result<Self, String> {
        let is_valid = |key: &String| match key.strip_prefix('@') {
            _ if key.contains(char::is_whitespace) || (key.contains('*') && key != "*") => false,
            Some(user) => user.split_once(':').is_some_and(|(name, server)| !name.is_empty() && !server.is_empty()),
            None => !key.is_empty() && !key.contains(['@', '/']),
        };
        match levels.keys().find(|key| !is_valid(key)) {
            Some(key) => Err(text!("link-bad-permission-key", key = format!("{key:?}")).in_process_language()),
            None => Ok(Self(levels)),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_user_comes_before_their_server_and_that_before_everyone() {
        let map = json!({"*": "block", "example.org": "user", "@a:example.org": "admin"});
        let permissions: Permissions = serde_json::from_value(map).unwrap();
        let levels =
            ["@a:example.org", "@b:example.org", "@a:sub.example.org"].map(|user| permissions.level_of(user, None));
        assert_eq!(levels, [Level::Admin, Level::User, Level::Block]);
        assert_eq!(Permissions::default().level_of("@a:example.org", None), Level::Relay);
        assert_eq!(permissions.level_of("@robot:example.org", Some("@a:example.org")), Level::Admin);
        assert!(serde_json::from_value::<Permissions>(json!({"*.example.org": "user"})).is_err());
    }
}
