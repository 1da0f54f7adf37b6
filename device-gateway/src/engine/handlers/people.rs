//! What people in a room do beside typing: they edit, send voice messages and pictures, and expect a chat to be private.

use stackchan_conversation::Input;
use stackchan_protocol::{
    AgentId, ContentType, ConversationEvent, ConversationId, EventId, EventKey, Language, ParticipantId, Text, text,
};
use stackchan_store::Result;

use crate::{
    RoomServices,
    denial::Denial,
    engine::{venue::Venue, voice_mail::Transcribed},
    line::Line,
};

pub(in crate::engine) fn set_services(venue: &mut Venue, services: RoomServices) {
    venue.voice_mail.equip(services.transcribe, services.record);
    venue.privacy.set_aloud(services.says_direct_chats_aloud);
    Vec::from(venue.talks.ids()).iter().for_each(|id| venue.settle_privacy(id));
}

/// Tells a room that a person has invited a robot to whether the venue hears it, unless it knows.
pub(super) fn tell_of_privacy(venue: &mut Venue, id: &ConversationId) -> Result<()> {
    let Some(talk) = venue.talks.get(id).filter(|talk| talk.is_by_invitation()) else { return Ok(()) };
    let cards = Vec::from_iter(talk.conversation().members().filter_map(|agent| venue.card_of(agent)));
    if cards.is_empty() {
        return Ok(());
    }
    // Such a firmware cannot be kept from saying its answer.
    let is_aloud = !venue.privacy.is_private(talk) || cards.iter().any(|card| card.capabilities.speaks_as_it_answers);
    if !venue.privacy.note_told(venue.pending.batch(), id, is_aloud)? {
        return Ok(());
    }
    let name = venue.name().to_string();
    let words = if is_aloud { text!("room-is-aloud", name) } else { text!("room-is-private", name) };
    // Nobody has written yet, so their language is not known.
    let in_both = [Language::Ja, Language::En].map(|language| words.in_language(language)).join("\n");
    venue.feed(id, Input::Tell { words: Text::verbatim(in_both), about: None });
    Ok(())
}

/// Gives the line that `edit` replaces its words and targets.
pub(super) fn correct(
    venue: &mut Venue,
    id: &ConversationId,
    edit: &ConversationEvent,
    replaced: &EventId,
) -> Result<()> {
    let key = EventKey { sender: edit.sender.id.clone(), event_id: replaced.clone() };
    let Some((mut line, words)) = recorded(venue, id, &key)?.zip(edit.text()) else { return Ok(()) };
    set_words(&mut line, words);
    // An edit does not say again what it replies to.
    if !edit.targets.is_empty() || line.quotes.is_none() {
        line.targets.clone_from(&edit.targets);
    }
    venue.talks.found(id).transcript().correct(venue.pending.batch(), &line);
    venue.feed(id, Input::Corrected { line: Box::new(line) });
    Ok(())
}

/// For an event of the room that the conversation has just heard.
pub(super) fn follow_up(
    venue: &mut Venue,
    id: &ConversationId,
    event: &ConversationEvent,
    from: Option<&ParticipantId>,
) -> Result<()> {
    let Some(talk) = venue.talks.get(id).map(|talk| talk.conversation()) else { return Ok(()) };
    if let (Some(voice), Some(speaker), Some(words)) = (&event.transcribes, event.targets.first(), event.text())
        && from.is_some_and(|from| talk.has_as_home(from))
    {
        return take_words(venue, id, &EventKey { sender: speaker.id.clone(), event_id: voice.clone() }, words);
    }
    if from.is_some() || event.content_type != ContentType::AudioRef {
        return Ok(());
    }
    venue.voice_mail.note_message(&event.event_id);
    if event.text().is_some() || event.redacted || event.is_between_people() || !talk.is_home() {
        return Ok(());
    }
    let begun = match venue.line() {
        Ok(way) => venue.voice_mail.begin_to_transcribe(way, id.clone(), event),
        Err(_) => Err(text!("room-voice-failed")),
    };
    if let Err(words) = begun {
        venue.feed(id, Input::Tell { words, about: Some(event.event_id.clone()) });
    }
    Ok(())
}

pub(in crate::engine) fn take_transcribed(venue: &mut Venue, done: Transcribed) -> Result<()> {
    let Transcribed { conversation, line, words } = done;
    let words = match words {
        Ok(words) if !words.is_empty() => return take_words(venue, &conversation, &line, &words),
        Ok(_) => text!("room-voice-no-words"),
        Err(why) => {
            // It may name the service's address, which is not for the room.
            tracing::warn!("a voice message in {conversation} could not be transcribed: {why}");
            text!("room-voice-failed")
        }
    };
    venue.feed(&conversation, Input::Tell { words, about: Some(line.event_id) });
    Ok(())
}

pub(in crate::engine) fn way_to_picture(
    venue: &Venue,
    agent: &AgentId,
    id: &ConversationId,
    key: &EventKey,
) -> std::result::Result<Line, Denial> {
    let may_see =
        |line: ConversationEvent| line.has_picture && venue.talks.found(id).conversation().may_read(agent, &line);
    if !recorded(venue, id, key)?.is_some_and(may_see) {
        return Err(Denial::not_found(text!("problem-no-file")));
    }
    venue.line()
}

fn take_words(venue: &mut Venue, id: &ConversationId, key: &EventKey, words: &str) -> Result<()> {
    let awaits_words = |line: &ConversationEvent| line.content_type == ContentType::AudioRef && line.text().is_none();
    let Some(mut line) = recorded(venue, id, key)?.filter(awaits_words) else { return Ok(()) };
    set_words(&mut line, words);
    venue.talks.found(id).transcript().correct(venue.pending.batch(), &line);
    venue.feed(id, Input::Transcribed { line: Box::new(line) });
    Ok(())
}

/// `None` if it has been deleted, or its conversation does not run.
fn recorded(venue: &Venue, id: &ConversationId, key: &EventKey) -> Result<Option<ConversationEvent>> {
    let Some(talk) = venue.talks.get(id) else { return Ok(None) };
    Ok(talk.transcript().event(&key.sender, &key.event_id)?.filter(|line| !line.redacted))
}

fn set_words(line: &mut ConversationEvent, words: &str) {
    match line.content.as_object_mut() {
        Some(sound) if line.content_type == ContentType::AudioRef => {
            drop(sound.insert("transcript".to_owned(), words.into()))
        }
        _ => line.content = words.into(),
    }
}
