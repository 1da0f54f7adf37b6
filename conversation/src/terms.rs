//! What a conversation is: its id, and the charter that it runs by.

use std::collections::BTreeMap;

use stackchan_protocol::{CapabilityGrant, Charter, ConversationId, Seat};

use crate::language::Folded;

/// What a conversation is told each time the gateway starts.
#[derive(Debug, Clone)]
pub struct Setup {
    /// What frames name the conversation by. It is the `band` too, until a follower has the room's charter.
    pub id: ConversationId,
    /// The charter at the conversation's home. A follower has none.
    pub charter: Option<Charter>,
    /// Random, and kept for the life of the venue's store: it tells this venue's decisions from those of others.
    pub host_mark: u32,
    /// Random for each start, so that ids made now differ from those made before.
    pub boot_mark: u32,
}

#[derive(Debug)]
pub(crate) struct Terms {
    id: ConversationId,
    /// The venue's own, or else the one that the room shows.
    charter: Charter,
    has_own_charter: bool,
    /// By seat: those that the home has sent for this venue's agents.
    briefs: BTreeMap<String, String>,
    host_mark: u32,
}

impl Terms {
    pub(crate) fn new(setup: Setup) -> Self {
        let has_own_charter = setup.charter.is_some();
        let charter = setup.charter.unwrap_or_else(|| Charter::open(setup.id.clone()));
        Self { id: setup.id, charter, has_own_charter, briefs: BTreeMap::new(), host_mark: setup.host_mark }
    }

    pub(crate) fn id(&self) -> &ConversationId {
        &self.id
    }

    pub(crate) fn charter(&self) -> &Charter {
        &self.charter
    }

    pub(crate) fn has_own_charter(&self) -> bool {
        self.has_own_charter
    }

    pub(crate) fn host_mark(&self) -> u32 {
        self.host_mark
    }

    pub(crate) fn adopt(&mut self, charter: Charter) {
        self.charter = charter;
    }

    pub(crate) fn briefs(&self) -> &BTreeMap<String, String> {
        &self.briefs
    }

    /// It takes effect with the next charter that is adopted.
    pub(crate) fn note_brief(&mut self, seat: String, brief: Option<String>) {
        self.briefs.retain(|known, _| *known != seat && self.charter.seat(known).is_some());
        if let Some(brief) = brief
            && self.charter.seat(&seat).is_some()
        {
            self.briefs.insert(seat, brief);
        }
    }

    /// The room's charter, with the briefs that the room does not show.
    pub(crate) fn with_briefs(&self, mut charter: Charter) -> Charter {
        for seat in &mut charter.members {
            seat.brief = self.briefs.get(&seat.name).cloned();
        }
        charter
    }

    /// From now on the charter is this venue's, and the room's has no say.
    pub(crate) fn own_the_charter(&mut self) {
        self.has_own_charter = true;
    }

    /// The grant of an agent that joins now.
    pub(crate) fn offered_grant(&self, seat: Option<&Seat>) -> CapabilityGrant {
        let change = seat.map_or(self.charter.grants, |seat| self.charter.grants.then(&seat.grants));
        // A follower's charter comes from the room, and nothing from a room widens a grant.
        if self.has_own_charter {
            CapabilityGrant::default().changed_by(&change)
        } else {
            CapabilityGrant::default().narrowed_by(&change)
        }
    }

    /// Whether the text has a blocked word or a secret of the charter.
    pub(crate) fn blocks(&self, text: &str) -> bool {
        let text = Folded::new(text);
        self.charter.safety.blocked.iter().chain(&self.charter.safety.secrets).any(|word| text.has_word(word))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{charter, setup};

    #[test]
    fn a_charter_from_the_room_can_narrow_a_grant_but_not_widen_one() {
        let mut terms = Terms::new(Setup { charter: None, ..setup(json!({})) });
        terms.adopt(charter(json!({"grants": {"canAccessHostTools": true, "canSpeak": false}})));
        let grant = terms.offered_grant(None);
        assert!(!grant.can_access_host_tools && !grant.can_speak);
        terms.own_the_charter();
        assert!(terms.offered_grant(None).can_access_host_tools);
    }
}
