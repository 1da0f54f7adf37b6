//! The ways in which a venue is kept quiet while a talk goes on.

#[derive(Debug, Default)]
pub(crate) struct Hush {
    /// The operator of a follower has silenced this conversation here. It is stored.
    of_conversation: bool,
    /// The operator has silenced every conversation of the venue. The gateway says so at each start.
    of_venue: bool,
    /// It is a direct chat. Its agents take their turns all the same.
    is_private: bool,
}

impl Hush {
    pub(crate) fn is_on(&self) -> bool {
        self.of_conversation || self.of_venue
    }

    pub(crate) fn is_private(&self) -> bool {
        self.is_private
    }

    pub(crate) fn set_private(&mut self, on: bool) {
        self.is_private = on;
    }

    pub(crate) fn is_of_conversation(&self) -> bool {
        self.of_conversation
    }

    pub(crate) fn set_of_conversation(&mut self, on: bool) {
        self.of_conversation = on;
    }

    pub(crate) fn set_of_venue(&mut self, on: bool) {
        self.of_venue = on;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lifting_one_leaves_the_other() {
        let mut hush = Hush::default();
        hush.set_of_conversation(true);
        hush.set_of_venue(true);
        hush.set_of_venue(false);
        assert!(hush.is_on());
        hush.set_of_conversation(false);
        assert!(!hush.is_on());
    }
}
