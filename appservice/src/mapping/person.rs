//! A message that a person sent from a Matrix client.

use ruma::{OwnedUserId, UserId, events::room::MediaSource};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::{
    Act, ContentType, ConversationEvent, ConversationId, MatrixId, ParticipantKind, ParticipantRef, limits,
};

use super::{MESSAGE, RoomEvent, RoomState, html};
use crate::{
    media::{self, Voice},
    names,
};

/// Further ones are left out, so that a message cannot swell.
const MOST_PILLS: usize = 32;

/// Why a person's message is of no use to robots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unheard {
    NoWords,
    VoiceTooLarge,
}

/// Its targets are those whom it mentions, and then the speaker that it replies to. A voice message's `url` is left
/// for the caller to fill in.
pub(super) fn line(
    state: &RoomState,
    conversation: &ConversationId,
    event: &RoomEvent,
    replied_to: Option<ParticipantRef>,
) -> Option<ConversationEvent> {
    let content = &event.content;
    let mentions = content["m.mentions"]["user_ids"].as_array().into_iter().flatten().take(limits::TARGETS);
    let mut mentioned: Vec<OwnedUserId> = mentions.filter_map(|user| user.as_str()?.parse().ok()).collect();
    // A client also mentions whom it replies to. On an account that would be all its robots, and not the one.
    let replied_to = replied_to.filter(|speaker| speaker.kind != ParticipantKind::Host);
    let author = replied_to.as_ref().and_then(|speaker| Some(names::split(&speaker.id)?.0));
    mentioned.retain(|user| Some(&**user) != author);
    let text = words(state, event, &mut mentioned).unwrap_or_default();

    let id = event.event_id.parse().ok()?;
    let sender = state.person(&event.sender);
    let mut line = ConversationEvent::new(conversation.clone(), id, sender, Act::Inform, text.as_str().into());
    if let Some(voice) = voice_of(event) {
        line.content_type = ContentType::AudioRef;
        line.content = json!({ "url": "", "mimeType": voice.mime_type });
        let info = &content["info"];
        let known = [
            ("durationMs", info["duration"].as_u64().map(Value::from)),
            ("bytes", info["size"].as_u64().map(Value::from)),
            ("transcript", (!text.is_empty()).then(|| text.as_str().into())),
        ];
        known
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| line.content[key] = value);
    } else if !line.is_line() {
        return None;
    }
    for target in mentioned.iter().flat_map(|user| participants_of(state, user, &text)).chain(replied_to) {
        if line.targets.len() < limits::TARGETS && line.targets.iter().all(|known| known.id != target.id) {
            line.targets.push(target);
        }
    }
    Some(line)
}

/// Of the speakers of a message with several lines, the one whom a reply is for: the only one that it names, or else
/// the last.
pub(crate) fn addressee_among(reply: &RoomEvent, mut speakers: Vec<ParticipantRef>) -> Option<ParticipantRef> {
    let words = without_fallback(reply.content["body"].as_str().unwrap_or_default()).to_lowercase();
    let is_named = |speaker: &&ParticipantRef| {
        let name = speaker.name.to_lowercase();
        let is_a_letter = |c: char| c.is_ascii_alphanumeric();
        let stands_alone =
            |at: usize| !words[..at].ends_with(is_a_letter) && !words[at + name.len()..].starts_with(is_a_letter);
        words.match_indices(&name).any(|(at, _)| stands_alone(at))
    };
    let named: Vec<_> = speakers.iter().filter(is_named).collect();
    match named.first() {
        Some(first) if named.iter().all(|other| other.id == first.id) => Some((*first).clone()),
        _ => speakers.pop(),
    }
}

/// What follows `!sc`, also as a Japanese keyboard or a phone's capitals and spaces give it.
pub(super) fn command(line: &ConversationEvent) -> Option<&str> {
    // It may be addressed to someone first.
    let addressed =
        line.targets.first().and_then(|target| line.text()?.strip_prefix(&target.name)?.strip_prefix([':', '：', ' ']));
    let text =
        addressed.or(line.text())?.trim_start_matches(is_blank).strip_prefix(['!', '！'])?.trim_start_matches(is_blank);
    let rest = text.strip_prefix(['s', 'S', 'ｓ', 'Ｓ'])?.strip_prefix(['c', 'C', 'ｃ', 'Ｃ'])?;
    // Japanese follows with no space, but !score is some other bot's.
    let goes_on = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | 'ａ'..='ｚ' | 'Ａ'..='Ｚ');
    (!rest.starts_with(goes_on)).then_some(rest)
}

pub(crate) fn voice_of(event: &RoomEvent) -> Option<Voice> {
    let content = &event.content;
    if event.kind != MESSAGE || content["msgtype"] != "m.audio" || is_too_large(content) {
        return None;
    }
    // It ends up in a header, and must never make a browser run the file.
    let stated = content["info"]["mimetype"].as_str().and_then(|stated| stated.split(';').next()).map(str::trim);
    let is_audio = |stated: &&str| {
        let is_plain =
            |kind: &str| kind.len() <= 32 && kind.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        stated.strip_prefix("audio/").is_some_and(is_plain)
    };
    let mime_type = stated.filter(is_audio).unwrap_or("application/octet-stream").to_owned();
    Some(Voice { source: MediaSource::deserialize(content).ok()?, mime_type })
}

/// For a message that has come to nothing.
pub(crate) fn unheard(event: &RoomEvent) -> Option<Unheard> {
    let is_new = event.kind == MESSAGE && event.content["m.relates_to"]["rel_type"] != "m.replace";
    if !is_new {
        return None;
    }
    match event.content["msgtype"].as_str()? {
        "m.audio" if is_too_large(&event.content) => Some(Unheard::VoiceTooLarge),
        "m.image" | "m.video" | "m.file" | "m.location" => Some(Unheard::NoWords),
        _ => None,
    }
}

/// The text without markup, and with names for pills and ids. Those whom it names that way are added to `mentioned`.
fn words(state: &RoomState, event: &RoomEvent, mentioned: &mut Vec<OwnedUserId>) -> Option<String> {
    let content = &event.content;
    let body = content["body"].as_str()?;
    match content["msgtype"].as_str()? {
        "m.text" | "m.emote" => {}
        // A file's body is its name, unless that stands apart and the body is a caption.
        "m.image" | "m.video" | "m.file" | "m.audio"
            if content["filename"].as_str().is_some_and(|name| name != body) => {}
        _ => return None,
    }
    let mut pills = 0;
    let mut name_of = |user: &UserId| {
        pills += 1;
        if pills > MOST_PILLS {
            return String::new();
        }
        if mentioned.iter().all(|known| known != user) {
            mentioned.push(user.to_owned());
        }
        let name = match &state.agents_of(user)[..] {
            [agent] if names::is_bridged(user) => agent.card.display_name.clone(),
            _ => state.person(user).name,
        };
        // Or a name such as "!sc end" would turn a moderator's mention of it into a command.
        name.replace(['!', '！'], "")
    };
    let is_html = content["format"] == "org.matrix.custom.html";
    let formatted = if is_html { content["formatted_body"].as_str() } else { None };
    let text = formatted.and_then(|html| html::words(html, &mut name_of));
    let text =
        text.unwrap_or_else(|| if event.reply_to().is_some() { without_fallback(body) } else { body }.to_owned());
    let mut text = MatrixId::replace_in(&text, |id| match <&UserId>::try_from(id.text) {
        Ok(user) if state.is_joined(user) => name_of(user),
        _ => id.text.to_owned(),
    });
    // With no pill, a client writes the display name, which has the venue in it.
    for agent in mentioned.iter().take(limits::TARGETS).flat_map(|user| state.agents_of(user)) {
        text = text.replace(&format!("{} ({})", agent.card.display_name, agent.venue.name), &agent.card.display_name);
    }
    let text = text.trim().replace('\0', "");
    let is_emote = content["msgtype"] == "m.emote" && !text.is_empty();
    Some(if is_emote { format!("{} {text}", state.person(&event.sender).name) } else { text })
}

/// Of an account's several robots, those that `text` names.
fn participants_of(state: &RoomState, user: &UserId, text: &str) -> Vec<ParticipantRef> {
    let mut agents = state.agents_of(user);
    if agents.is_empty() {
        let is_a_person_here = state.is_joined(user) && !names::is_bridged(user);
        return if is_a_person_here { vec![state.person(user)] } else { Vec::new() };
    }
    if agents.iter().any(|agent| text.contains(&agent.card.display_name)) {
        agents.retain(|agent| text.contains(&agent.card.display_name));
    }
    let named = agents.into_iter().map(|agent| (agent.id, agent.card.display_name));
    named.map(|(id, name)| ParticipantRef { id, name, kind: ParticipantKind::Agent }).collect()
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
}

fn is_too_large(content: &Value) -> bool {
    content["info"]["size"].as_u64().is_some_and(|size| size > media::MOST_BYTES as u64)
}

impl RoomEvent {
    /// The event that this one replies to. A thread's stand-in for a reply is none.
    pub(crate) fn reply_to(&self) -> Option<&str> {
        let relation = &self.content["m.relates_to"];
        if relation["is_falling_back"] == true {
            return None;
        }
        relation["m.in_reply_to"]["event_id"].as_str()
    }
}

/// Older clients quote the line that they reply to.
fn without_fallback(mut body: &str) -> &str {
    while body.starts_with("> ") || body.starts_with(">\n") {
        body = body.split_once('\n').map_or("", |(_, rest)| rest);
    }
    body
}
