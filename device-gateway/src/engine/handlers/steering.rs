//! The operator's hand in a talk, and on the stage.

use stackchan_conversation::{Control, Conversation, Effect, Entry, Input};
use stackchan_protocol::{CancelReason, ConversationId, ParticipantId, Phase, text};

use crate::{
    api::{StageChange, Steered, Unspoken},
    denial::Denial,
    engine::{trial::Trials, venue::Venue, visitors::Visitors},
};

const KEYS_KEPT: usize = 32;

/// One that has been carried out under this `key` before gets the same answer, and is not carried out again.
pub(in crate::engine) fn steer_once(
    venue: &mut Venue,
    trials: &mut Trials,
    conversation: Option<ConversationId>,
    control: Control,
    key: Option<String>,
) -> Result<Steered, Denial> {
    let Some(key) = key else { return steer(venue, trials, conversation, control) };
    let mut last = venue.data.last_steered()?;
    if let Some((_, steered)) = last.iter().find(|(known, _)| *known == key) {
        return Ok(*steered);
    }
    let steered = steer(venue, trials, conversation, control)?;
    last.push((key, steered));
    last.drain(..last.len().saturating_sub(KEYS_KEPT));
    venue.data.set_last_steered(venue.pending.batch(), last);
    Ok(steered)
}

pub(in crate::engine) fn silence(venue: &mut Venue, trials: &mut Trials, on: bool) {
    if on == venue.is_silenced() {
        return;
    }
    let words = if on { text!("deed-silence") } else { text!("deed-resume") };
    venue.feed_all(&Input::Deed { words });
    venue.silence(on);
    trials.cut(venue, CancelReason::Stopped, text!("trial-venue-silenced"));
}

pub(in crate::engine) fn set_stage(
    venue: &mut Venue,
    visitors: &mut Visitors,
    change: StageChange,
) -> Result<(), Denial> {
    if change.conversation.is_some() {
        let id = venue.talks.running(change.conversation.clone())?;
        if venue.talks.found(&id).is_by_invitation() {
            return Err(Denial::refused(text!("refusal-may-be-private", id)));
        }
    }
    let before = venue.stage.status(&venue.talks);
    let must_visitors_go = venue.stage.change(&venue.data, &mut venue.pending, change);
    let after = venue.stage.status(&venue.talks);
    let deeds = [
        (after.conversation != before.conversation, text!("deed-stage")),
        (before.visitors && !after.visitors, text!("deed-shut-out")),
        (after.visitors && !before.visitors, text!("deed-let-in")),
        (after.links_mark != before.links_mark, text!("deed-renew")),
    ];
    if let Some(staged) = &after.conversation {
        for (_, words) in deeds.into_iter().filter(|(was_done, _)| *was_done) {
            venue.feed(staged, Input::Deed { words });
        }
    }
    if must_visitors_go {
        visitors.dismiss(venue);
    }
    Ok(())
}

fn steer(
    venue: &mut Venue,
    trials: &mut Trials,
    conversation: Option<ConversationId>,
    control: Control,
) -> Result<Steered, Denial> {
    let id = venue.talks.running(conversation)?;
    if control == Control::Stop {
        trials.cut(venue, CancelReason::Stopped, text!("trial-stopped"));
    }
    let mut unspoken = None;
    venue.step(&id, |talk, now, shells| {
        talk.command(now, shells, control).inspect(|effects| unspoken = why_unspoken(talk, effects))
    })?;
    Ok(Steered { unspoken })
}

/// For the operator's line among these effects, if there is one.
fn why_unspoken(talk: &Conversation, effects: &[Effect]) -> Option<Unspoken> {
    let line = effects.iter().find_map(|effect| match effect {
        Effect::Record(Entry::Event { event, .. }) if event.sender.id == ParticipantId::operator() => Some(event),
        _ => None,
    })?;
    if talk.caption_of(line).is_none() {
        Some(Unspoken::Withheld)
    } else if talk.is_hushed() {
        Some(Unspoken::Silenced)
    } else {
        (talk.phase() == Phase::Paused).then_some(Unspoken::Paused)
    }
}
