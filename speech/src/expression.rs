use stackchan_protocol::{Emotion, Reaction};

/// What a line's emoji and stage directions ask the body to do. The first of each kind counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expression {
    /// The face.
    pub emotion: Option<Emotion>,
    /// A move of the head.
    pub gesture: Option<Reaction>,
}

impl Expression {
    pub(crate) fn add(&mut self, reaction: Option<Reaction>) {
        match reaction.and_then(Reaction::emotion) {
            Some(face) => self.emotion = self.emotion.or(Some(face)),
            None => self.gesture = self.gesture.or(reaction),
        }
    }
}
