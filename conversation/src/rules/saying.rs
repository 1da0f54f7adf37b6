//! The words of a line that a voice gets.

use stackchan_protocol::{ConversationEvent, Emotion, Reaction, shorten};
use stackchan_speech::{Names, Utterance, sentences_for_one_voice, without_addresses};

use crate::scene::Scene;
/// A pasted essay is recorded whole, but must not hold the room for minutes.
pub(crate) const MOST_SPOKEN_CHARS: usize = 500;

/// Empty if the line has nothing that can be said.
pub(crate) fn words_to_say(scene: &Scene, line: &ConversationEvent) -> String {
    let written = line.spoken_text().unwrap_or_default();
    let said = plain(scene, line, written);
    if said == written { said } else { said.split_whitespace().collect::<Vec<_>>().join(" ") }
}

/// What a shell is given to say.
pub(crate) fn text_to_play(scene: &Scene, line: &ConversationEvent) -> String {
    shorten(&words_to_say(scene, line), MOST_SPOKEN_CHARS).into_owned()
}

/// The same for one that takes sentences. `written` is the line's text, or a part of it.
pub(crate) fn sentences_to_play(scene: &Scene, line: &ConversationEvent, written: &str) -> Vec<String> {
    sentences_for_one_voice(&shorten(&plain(scene, line, written), MOST_SPOKEN_CHARS))
}

/// The face that the line names, or else the one that its emoji and stage directions mean.
pub(crate) fn face_of(line: &ConversationEvent) -> Option<Emotion> {
    let named = line.emotion.filter(|emotion| *emotion != Emotion::Neutral);
    named.or_else(|| utterance(line, line.text()?).expression.emotion).or(line.emotion)
}

/// The same for a move of the head.
pub(crate) fn gesture_of(line: &ConversationEvent) -> Option<Reaction> {
    let named = line.gesture.filter(|gesture| gesture.emotion().is_none());
    named.or_else(|| utterance(line, line.text()?).expression.gesture)
}

fn plain(scene: &Scene, line: &ConversationEvent, written: &str) -> String {
    let name_of = |user: &str| {
        let is_it = |id: &str| id.strip_prefix(user).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let mut known = scene.roster.iter().map(|member| member.to_ref()).chain(scene.roster.people().iter().cloned());
        known.find(|named| is_it(named.id.as_str())).map(|named| named.name)
    };
    without_addresses(&utterance(line, written).text, &name_of)
}

/// Another's name in front may be whom it addresses, so that stays.
fn utterance(line: &ConversationEvent, written: &str) -> Utterance {
    Utterance::of(written, &Names::new(&line.sender.name, []))
}
