//! What an operator or a moderator has done, as the venue's record tells it. No agent and no room is sent this.

use stackchan_protocol::{ConversationEvent, ParticipantRef, Text, text};

use crate::{Control, Entry, scene::Scene, step::Step, voice::Voice};

const REOPEN: &str = "reopen";

/// Call it before the command is carried out. `None` for one that leaves its own event, or has nothing to act on.
pub(crate) fn describe(scene: &Scene, voice: &Voice, by: Option<&ParticipantRef>, control: &Control) -> Option<Text> {
    let by = by.map_or_else(|| text!("host-operator-name"), |person| Text::verbatim(&person.name));
    let named = |agent: &str| scene.roster.find(agent).map_or(agent, |member| member.name()).to_owned();
    Some(match control {
        Control::Start => text!("deed-start", by),
        Control::Pause => text!("deed-pause", by),
        Control::Stop => text!("deed-stop", by),
        Control::Skip => text!("deed-skip", by, name = voice.sounding()?.sender.name),
        Control::End => text!("deed-end", by),
        Control::Reopen => text!("deed-reopen", by),
        Control::Next { agent } => text!("deed-next", by, name = named(agent)),
        Control::Topic { topic } => text!("deed-topic", by, topic),
        Control::Mute { agent } => text!("deed-mute", by, name = named(agent)),
        Control::Unmute { agent } => text!("deed-unmute", by, name = named(agent)),
        Control::Allow { agent } => text!("deed-allow", by, name = named(agent)),
        Control::Disallow { agent } => text!("deed-disallow", by, name = named(agent)),
        Control::Grant { agent, .. } => text!("deed-grant", by, name = named(agent)),
        Control::MoveRequest { .. } | Control::Say { .. } => return None,
    })
}

pub(crate) fn record(scene: &Scene, step: &mut Step, words: &Text) {
    let mut notice = scene.new_notice(step, words);
    notice.deed = Some(words.code().unwrap_or("other").to_owned());
    step.record(Entry::Event { event: Box::new(notice), venue: None });
}

pub(crate) fn is_a_reopening(event: &ConversationEvent) -> bool {
    event.deed.as_deref() == Some(REOPEN)
}
