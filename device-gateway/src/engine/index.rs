//! Which conversations have a key, such as an agent among their members. A hall has too many to search.

use std::{
    borrow::Borrow,
    collections::{BTreeSet, HashMap},
    hash::Hash,
};

use stackchan_protocol::ConversationId;

pub(super) struct Index<K> {
    by_key: HashMap<K, BTreeSet<ConversationId>>,
    by_conversation: HashMap<ConversationId, Vec<K>>,
}

impl<K: Clone + Eq + Hash> Index<K> {
    pub(super) fn new() -> Self {
        Self { by_key: HashMap::new(), by_conversation: HashMap::new() }
    }

    pub(super) fn of<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> impl Iterator<Item = &ConversationId> + use<'_, K, Q>
    where
        K: Borrow<Q>,
    {
        self.by_key.get(key).into_iter().flatten()
    }

    /// Returns the keys that the conversation no longer has.
    pub(super) fn set<'a>(&mut self, id: &ConversationId, keys: impl Iterator<Item = &'a K>) -> Vec<K>
    where
        K: 'a,
    {
        let keys: Vec<_> = keys.collect();
        if self.by_conversation.get(id).into_iter().flatten().eq(keys.iter().copied()) {
            return Vec::new();
        }
        let mut lost = self.forget(id);
        lost.retain(|key| !keys.contains(&key));
        for key in &keys {
            self.by_key.entry((*key).clone()).or_default().insert(id.clone());
        }
        self.by_conversation.insert(id.clone(), keys.into_iter().cloned().collect());
        lost
    }

    /// Returns the keys that it had.
    pub(super) fn forget(&mut self, id: &ConversationId) -> Vec<K> {
        let keys = self.by_conversation.remove(id).unwrap_or_default();
        for key in &keys {
            if self.by_key.get_mut(key).is_some_and(|ids| ids.remove(id) && ids.is_empty()) {
                self.by_key.remove(key);
            }
        }
        keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_changes_and_keeps_nothing_of_what_has_gone() {
        let [one, two]: [ConversationId; 2] = ["one", "two"].map(|id| id.parse().unwrap());
        let mut index = Index::new();
        index.set(&one, ['a', 'b'].iter());
        index.set(&two, ['b'].iter());
        assert_eq!(index.set(&one, ['b', 'c'].iter()), ['a']);
        assert_eq!(['a', 'b', 'c'].map(|key| index.of(&key).count()), [0, 2, 1]);
        [one, two].iter().for_each(|id| drop(index.forget(id)));
        assert!(index.by_key.is_empty());
    }
}
