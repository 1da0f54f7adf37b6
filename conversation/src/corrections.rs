//! A person's line that gets other words after it was recorded: by an edit, or as a voice message is transcribed.

use stackchan_protocol::{ConversationEvent, Text};

use crate::{
    deletion::forget_frame,
    requests::quote::id_of_quote,
    rules::{reading, safety},
    scene::Scene,
    step::Step,
};

/// Has the agents here forget the line, and tells it to them anew. As `history` it asks for no answer.
pub(crate) fn tell_anew(scene: &Scene, step: &mut Step, line: &ConversationEvent, is_history: bool) {
    for member in scene.roster.connected() {
        step.send(&member.card.agent_id, forget_frame(scene.id(), &line.key()));
    }
    let heard_at = scene.recent.line_of_person(&line.event_id).map(|known| known.heard_at);
    let mut line = line.clone();
    line.history = is_history;
    // One that has joined since must not learn of it this way.
    reading::deliver(scene, step, &line, heard_at.unwrap_or(if is_history { 0 } else { step.now }));
}

pub(crate) fn correct_digest(scene: &mut Scene, line: &ConversationEvent) {
    if safety::is_withheld(scene, line) { scene.digest.forget_line(&line.key()) } else { scene.digest.correct(line) }
}

/// Shows the room, and the other venues, what the home has heard. It is deleted with the voice message.
pub(crate) fn transcript_notice(scene: &Scene, step: &mut Step, line: &ConversationEvent) -> ConversationEvent {
    let mut notice = scene.new_notice(step, &Text::verbatim(line.text().unwrap_or_default()));
    notice.event_id = id_of_quote(&line.key());
    notice.transcribes = Some(line.event_id.clone());
    notice.targets.push(line.sender.clone());
    notice
}
