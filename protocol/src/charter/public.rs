use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Charter, MatrixSpec};

/// The part of a charter that a room may see. It holds no briefs, secrets or invitations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct PublicCharter(Charter);

impl Charter {
    /// A copy without what must stay at the venue: briefs, secrets, `matrix` and `demo`.
    pub fn public(&self) -> PublicCharter {
        let mut charter = Self { matrix: MatrixSpec::default(), demo: None, ..self.clone() };
        charter.safety.secrets.clear();
        charter.members.iter_mut().for_each(|seat| seat.brief = None);
        PublicCharter(charter)
    }
}

impl PublicCharter {
    /// As a charter whose private parts are empty.
    pub fn charter(&self) -> &Charter {
        &self.0
    }

    /// What is left for the state of an encrypted room, which its homeservers can read: seats, limits and grants.
    pub fn without_prose(&self) -> Self {
        let mut charter = Charter { purpose: None, rules: Vec::new(), topics: Vec::new(), ..self.0.clone() };
        charter.safety.notes.clear();
        charter.safety.blocked.clear();
        for tool in &mut charter.tools {
            tool.description = None;
            tool.url = None;
        }
        Self(charter)
    }
}

impl<'de> Deserialize<'de> for PublicCharter {
    /// A file's unknown key is a typo, but a room's is from a newer version, and is dropped.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        const MOST_UNKNOWN_KEYS: usize = 256;

        let mut value = Value::deserialize(deserializer)?;
        for _ in 0..MOST_UNKNOWN_KEYS {
            let error = match serde_path_to_error::deserialize::<_, Charter>(&value) {
                Ok(charter) => return charter.validate().map(|()| charter.public()).map_err(D::Error::custom),
                Err(error) => error,
            };
            let message = error.inner().to_string();
            let unknown = message.strip_prefix("unknown field `").and_then(|rest| rest.split_once("`, expected"));
            if unknown.and_then(|(key, _)| remove(&mut value, error.path(), key)).is_none() {
                return Err(D::Error::custom(error));
            }
        }
        Err(D::Error::custom("too many unknown keys"))
    }
}

/// `path` leads to the key, or to the object that has it.
fn remove(value: &mut Value, path: &serde_path_to_error::Path, unknown: &str) -> Option<Value> {
    use serde_path_to_error::Segment;

    let mut segments = path.iter().collect::<Vec<_>>();
    segments.pop_if(|last| matches!(last, Segment::Map { key } if key == unknown));
    let parent = segments.into_iter().try_fold(value, |value, segment| match segment {
        Segment::Map { key } => value.get_mut(key),
        Segment::Seq { index } => value.get_mut(index),
        _ => None,
    })?;
    parent.as_object_mut()?.remove(unknown)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_room_never_sees_briefs_secrets_or_invitations() {
        let charter: Charter = serde_json::from_value(json!({"band": "b", "matrix": {"invite": ["@a:example.org"]},
            "safety": {"secrets": ["apple"]}, "members": [{"name": "judge", "brief": "the answer is apple"}]}))
        .unwrap();
        let public = serde_json::to_string(&charter.public()).unwrap();
        assert!(public.contains("judge") && !public.contains("apple") && !public.contains("example.org"), "{public}");
    }

    #[test]
    fn a_newer_version_s_keys_are_dropped_from_a_room_s_charter_only() {
        let newer = json!({"band": "b", "mood": 1, "topics": [{"title": "t", "z": 3}], "limits": {"pause_ms": 7, "x": 1}, "members": [{"name": "a", "y": 2}]});
        assert!(serde_json::from_value::<Charter>(newer.clone()).is_err());
        let public: PublicCharter = serde_json::from_value(newer).unwrap();
        assert_eq!((public.charter().limits.pause_ms, public.charter().members.len()), (7, 1));
    }
}
