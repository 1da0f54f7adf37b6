//! The words of a line that a voice gets.

use stackchan_protocol::{ConversationEvent, shorten};

use crate::{scene::Scene, text::speakable::speakable};
/// A pasted essay is recorded whole, but must not hold the room for minutes.
const MOST_SPOKEN_CHARS: usize = 500;

/// Empty if the line has nothing that can be said.
pub(crate) fn words_to_say(scene: &Scene, line: &ConversationEvent) -> String {
    let name_of = |user: &str| {
        let is_it = |id: &str| id.strip_prefix(user).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let mut known = scene.roster.iter().map(|member| member.to_ref()).chain(scene.roster.people().iter().cloned());
        known.find(|named| is_it(named.id.as_str())).map(|named| named.name)
    };
    speakable(line.spoken_text().unwrap_or_default(), &name_of)
}

/// What a shell is given to say.
pub(crate) fn text_to_play(scene: &Scene, line: &ConversationEvent) -> String {
    shorten(&words_to_say(scene, line), MOST_SPOKEN_CHARS).into_owned()
}
