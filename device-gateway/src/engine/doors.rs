//! The links that admit friends to the venue's rooms, and those who knock there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stackchan_link::Knock;
use stackchan_protocol::{ConversationId, text};
use stackchan_store::{Batch, Result, Store, Table};

use crate::{
    api::{Knocker, OpenLink},
    denial::Denial,
    room_link::{is_proof_of, split_reason},
};

const MOST_LINKS: usize = 64;
const MOST_ADMITTED: usize = 100;

pub(super) struct Doors {
    stored: Table<Pass>,
    /// By id.
    links: BTreeMap<String, Pass>,
    knocks: BTreeMap<ConversationId, Vec<Knock>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pass {
    conversation: ConversationId,
    secret: String,
    expires_unix_ms: u64,
    /// Each with the time of the one knock that it admits, so that whoever is put out does not come straight back.
    admitted: BTreeMap<String, u64>,
}

impl Doors {
    pub(super) fn open(store: &Store) -> Result<Self> {
        let stored = Table::new(store, "room-links");
        Ok(Self { links: stored.all()?.into_iter().collect(), stored, knocks: BTreeMap::new() })
    }

    pub(super) fn add_link(
        &mut self,
        batch: &mut Batch,
        now_unix_ms: u64,
        conversation: ConversationId,
        secret: String,
        valid_ms: u64,
    ) -> std::result::Result<OpenLink, Denial> {
        self.drop_links(batch, |pass| pass.expires_unix_ms <= now_unix_ms);
        if self.links.len() >= MOST_LINKS {
            return Err(Denial::refused(text!("refusal-most-links", most = MOST_LINKS)));
        }
        let id = hex::encode(rand::random::<[u8; 4]>());
        let pass = Pass { conversation, secret, expires_unix_ms: now_unix_ms + valid_ms, admitted: BTreeMap::new() };
        self.stored.put(batch, &id, &pass);
        let status = pass.status(&id);
        self.links.insert(id, pass);
        Ok(status)
    }

    pub(super) fn revoke(&mut self, batch: &mut Batch, id: &str) -> std::result::Result<(), Denial> {
        let unknown = || Denial::not_found(text!("refusal-no-such-link"));
        self.links.remove(id).ok_or_else(unknown)?;
        self.stored.remove(batch, id);
        Ok(())
    }

    /// For a room that the venue has left. Its id may come to mean another.
    pub(super) fn close(&mut self, batch: &mut Batch, id: &ConversationId) {
        self.drop_links(batch, |pass| pass.conversation == *id);
        self.knocks.remove(id);
    }

    /// Returns the users whom a link admits.
    pub(super) fn hear(
        &mut self,
        batch: &mut Batch,
        now_unix_ms: u64,
        id: &ConversationId,
        knocks: Vec<Knock>,
    ) -> Vec<String> {
        let mut admitted = Vec::new();
        for knock in &knocks {
            if let Some((link, pass)) = self.links.iter_mut().find(|(_, pass)| pass.admits(id, knock, now_unix_ms)) {
                pass.admitted.insert(knock.user.clone(), knock.unix_ms);
                self.stored.put(batch, link, pass);
                admitted.push(knock.user.clone());
            }
        }
        self.knocks.insert(id.clone(), knocks);
        admitted
    }

    /// The appservice tells them anew with each link.
    pub(super) fn forget_knocks(&mut self) {
        self.knocks.clear();
    }

    pub(super) fn links_to(&self, id: &ConversationId, now_unix_ms: u64) -> Vec<OpenLink> {
        let open = self.links.iter().filter(|(_, pass)| pass.conversation == *id && now_unix_ms < pass.expires_unix_ms);
        open.map(|(link, pass)| pass.status(link)).collect()
    }

    /// Also one whom a link admits, until the invitation has gone out.
    pub(super) fn knockers_at(&self, id: &ConversationId, now_unix_ms: u64) -> Vec<Knocker> {
        let describe = |knock: &Knock| {
            let (words, proof) = knock.reason.as_deref().map(split_reason).unzip();
            let is_admitted = self.links.values().any(|pass| pass.admits(id, knock, now_unix_ms));
            Knocker {
                user: knock.user.clone(),
                reason: words.map(str::to_owned),
                has_a_spent_link: proof.flatten().is_some() && !is_admitted,
            }
        };
        self.knocks.get(id).into_iter().flatten().map(describe).collect()
    }

    fn drop_links(&mut self, batch: &mut Batch, is_due: impl Fn(&Pass) -> bool) {
        self.links.extract_if(.., |_, pass| is_due(pass)).for_each(|(id, _)| self.stored.remove(batch, &id));
    }
}

impl Pass {
    fn admits(&self, id: &ConversationId, knock: &Knock, now_unix_ms: u64) -> bool {
        let proof = knock.reason.as_deref().and_then(|reason| split_reason(reason).1);
        let has_a_use =
            self.admitted.get(&knock.user).map_or(self.admitted.len() < MOST_ADMITTED, |at| *at == knock.unix_ms);
        self.conversation == *id
            && now_unix_ms < self.expires_unix_ms
            && has_a_use
            && proof.is_some_and(|proof| is_proof_of(&self.secret, &knock.user, &proof))
    }

    fn status(&self, id: &str) -> OpenLink {
        OpenLink {
            id: id.to_owned(),
            expires_unix_ms: self.expires_unix_ms,
            admitted: self.admitted.keys().cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::testing::data, room_link::reason_for};

    fn knock(user: &str, secret: &str, unix_ms: u64) -> Vec<Knock> {
        let mut knock = Knock::default();
        knock.user = user.to_owned();
        knock.reason = Some(reason_for(secret, user, &"osaka".parse().unwrap()));
        knock.unix_ms = unix_ms;
        vec![knock]
    }

    #[test]
    fn a_link_admits_each_user_once_to_its_own_room_until_it_expires_or_is_revoked() {
        let (_folder, data) = data();
        let mut batch = Batch::default();
        let [lobby, other] = ["lobby", "other"].map(|id| id.parse::<ConversationId>().unwrap());
        let mut doors = Doors::open(&data.store).unwrap();
        let link = doors.add_link(&mut batch, 1000, lobby.clone(), "secret".into(), 500).unwrap();
        assert_eq!(doors.hear(&mut batch, 1000, &lobby, knock("@a", "secret", 7)), ["@a"]);
        data.store.apply(batch).unwrap();

        let mut doors = Doors::open(&data.store).unwrap();
        let batch = &mut Batch::default();
        for (case, now, id, knock, is_admitted) in [
            ("the same knock after a restart", 1000, &lobby, knock("@a", "secret", 7), true),
            ("a second knock", 1000, &lobby, knock("@a", "secret", 8), false),
            ("another secret", 1000, &lobby, knock("@b", "guess", 9), false),
            ("another room", 1000, &other, knock("@b", "secret", 9), false),
            ("too late", 1500, &lobby, knock("@b", "secret", 9), false),
            ("another friend", 1499, &lobby, knock("@b", "secret", 9), true),
        ] {
            assert_eq!(doors.hear(batch, now, id, knock).len(), usize::from(is_admitted), "{case}");
            assert_eq!(doors.knockers_at(id, now)[0].has_a_spent_link, !is_admitted, "{case}");
        }
        doors.revoke(batch, &link.id).unwrap();
        assert!(doors.hear(batch, 1000, &lobby, knock("@c", "secret", 10)).is_empty());
        assert!(doors.links_to(&lobby, 1000).is_empty());
    }
}
