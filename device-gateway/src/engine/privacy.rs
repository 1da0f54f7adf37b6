//! Which conversations stay unheard at the venue, and what their people have been told of that.

use stackchan_link::DIRECT_CHAT;
use stackchan_protocol::ConversationId;
use stackchan_store::{Batch, Result, Store, Table};

use super::talks::Talk;

pub(super) struct Privacy {
    says_direct_chats_aloud: bool,
    /// By conversation: whether its room was last told that it is said aloud.
    told: Table<bool>,
}

impl Privacy {
    pub(super) fn new(store: &Store) -> Self {
        Self { says_direct_chats_aloud: false, told: Table::new(store, "told-aloud") }
    }

    pub(super) fn set_aloud(&mut self, on: bool) {
        self.says_direct_chats_aloud = on;
    }

    pub(super) fn is_private(&self, talk: &Talk) -> bool {
        !self.says_direct_chats_aloud && !talk.is_hosted() && is_of_a_direct_chat(talk.id())
    }

    /// Returns whether that is news to the room.
    pub(super) fn note_told(&self, batch: &mut Batch, id: &ConversationId, is_aloud: bool) -> Result<bool> {
        let is_news = self.told.get(id.as_str())? != Some(is_aloud);
        if is_news {
            self.told.put(batch, id.as_str(), &is_aloud);
        }
        Ok(is_news)
    }

    pub(super) fn forget(&self, batch: &mut Batch, id: &ConversationId) {
        self.told.remove(batch, id.as_str());
    }
}

fn is_of_a_direct_chat(id: &ConversationId) -> bool {
    let digits = id.as_str().strip_prefix(DIRECT_CHAT);
    digits.is_some_and(|digits| digits.len() == 10 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::data;

    #[test]
    fn a_room_is_told_once_across_restarts_and_again_when_it_changes() {
        let (_folder, data) = data();
        let id = "chat-0123456789".parse().unwrap();
        assert!(is_of_a_direct_chat(&id) && !is_of_a_direct_chat(&"chat-room".parse().unwrap()));
        let is_news = [false, false, true, true].map(|is_aloud| {
            let mut batch = Batch::default();
            let is_news = Privacy::new(&data.store).note_told(&mut batch, &id, is_aloud).unwrap();
            data.store.apply(batch).unwrap();
            is_news
        });
        assert_eq!(is_news, [true, false, true, false]);
    }
}
