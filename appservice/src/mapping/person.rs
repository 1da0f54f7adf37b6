//! A message that a person sent from a Matrix client.

use std::collections::BTreeMap;

use ruma::{OwnedUserId, UserId, events::room::MediaSource};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_protocol::{
    Act, ContentType, ConversationEvent, ConversationId, Language, MatrixId, ParticipantKind, ParticipantRef, limits,
    text,
};

use super::{EVENT, MESSAGE, RoomEvent, RoomState, html, relay, view::tidy_name};
use crate::{
    media::{self, Attachment},
    names,
};

/// Further ones are left out, so that a message cannot swell.
const MOST_PILLS: usize = 32;
/// What models take.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// Why a person's message is of no use to robots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unheard {
    NoWords,
    VoiceTooLarge,
    EditedCommand,
    Verification,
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
    let mut labels = BTreeMap::new();
    let text = words(state, event, &mut mentioned, &mut labels).unwrap_or_default();

    let id = event.event_id.parse().ok()?;
    let sender = relay::speaker(state, event);
    let mut line = ConversationEvent::new(conversation.clone(), id, sender, Act::Inform, text.as_str().into());
    line.visitor = relay::tag(event);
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
    } else if picture_of(state, event).is_some() {
        line.has_picture = true;
        if text.is_empty() {
            let names: String = state.all_agents().map(|agent| agent.card.display_name).collect();
            let language =
                state.charter().and_then(|charter| charter.charter().language).unwrap_or_else(|| Language::of(&names));
            line.content = text!("room-picture-alone").in_language(language).into();
        }
    } else if !line.is_line() {
        return None;
    }
    for target in
        mentioned.iter().flat_map(|user| participants_of(state, user, &text, labels.get(user))).chain(replied_to)
    {
        if line.targets.len() < limits::TARGETS && line.targets.iter().all(|known| known.id != target.id) {
            line.targets.push(target);
        }
    }
    Some(line)
}

/// Of the speakers of a message with several lines, the one whom a reply is for: the only one that it names, or else
/// the last.
pub(crate) fn addressee_among(reply: &RoomEvent, mut speakers: Vec<ParticipantRef>) -> Option<ParticipantRef> {
    let words = without_fallback(relay::body(reply).unwrap_or_default()).to_lowercase();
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
    command_in(addressed.or(line.text())?)
}

fn command_in(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(is_blank).strip_prefix(['!', '！'])?.trim_start_matches(is_blank);
    let rest = text.strip_prefix(['s', 'S', 'ｓ', 'Ｓ'])?.strip_prefix(['c', 'C', 'ｃ', 'Ｃ'])?;
    // Japanese follows with no space, but !score is some other bot's.
    let goes_on = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | 'ａ'..='ｚ' | 'Ａ'..='Ｚ');
    (!rest.starts_with(goes_on)).then_some(rest)
}

pub(crate) fn voice_of(event: &RoomEvent) -> Option<Attachment> {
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
    Some(Attachment { source: MediaSource::deserialize(content).ok()?, mime_type })
}

/// `None` unless some robot in the room sees. The client's small copy is preferred, as a model needs no more.
pub(crate) fn picture_of(state: &RoomState, event: &RoomEvent) -> Option<Attachment> {
    let content = &event.content;
    if event.kind != MESSAGE
        || content["msgtype"] != "m.image"
        || !state.all_agents().any(|agent| agent.card.capabilities.sees)
    {
        return None;
    }
    let info = &content["info"];
    let small = json!({ "url": info["thumbnail_url"], "file": info["thumbnail_file"], "info": info["thumbnail_info"] });
    [&small, content].into_iter().find_map(|picture| {
        let mime_type = picture["info"]["mimetype"].as_str().filter(|stated| PICTURE_TYPES.contains(stated))?;
        let source = MediaSource::deserialize(picture).ok()?;
        (!is_too_large(picture)).then(|| Attachment { source, mime_type: mime_type.to_owned() })
    })
}

/// What of a message has come to nothing. It may have had a caption all the same.
pub(crate) fn unheard(state: &RoomState, event: &RoomEvent) -> Option<Unheard> {
    if event.kind != MESSAGE || !is_of_a_person(event) {
        return None;
    }
    if event.edited_event().is_some() {
        let words = event.content["m.new_content"]["body"].as_str()?;
        return command_in(words).map(|_| Unheard::EditedCommand);
    }
    match event.content["msgtype"].as_str()? {
        "m.audio" if is_too_large(&event.content) => Some(Unheard::VoiceTooLarge),
        "m.image" if picture_of(state, event).is_some() => None,
        "m.image" | "m.video" | "m.file" | "m.location" => Some(Unheard::NoWords),
        _ => event.asks_to_verify().is_some_and(names::is_bridged).then_some(Unheard::Verification),
    }
}

/// Whether a chat app has written it, rather than a venue.
pub(crate) fn is_of_a_person(event: &RoomEvent) -> bool {
    !names::is_bridged(&event.sender) && event.state_key.is_none() && event.content.get(EVENT).is_none()
}

/// Whether the message opens with the name of a robot that is not this one.
pub(crate) fn calls_another_robot(state: &RoomState, event: &RoomEvent, robot: &ParticipantRef) -> bool {
    let words = relay::body(event).unwrap_or_default().trim_start().to_lowercase();
    let opens_it = |name: &str| {
        words
            .strip_prefix(&name.to_lowercase())
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    let mentions = event.content["m.mentions"]["user_ids"].as_array().into_iter().flatten().take(limits::TARGETS);
    let mentions_one = mentions.filter_map(|user| <&UserId>::try_from(user.as_str()?).ok()).any(|user| {
        names::host_of_puppet(user).is_some() && names::split(&robot.id).is_none_or(|(own, _)| own != user)
    });
    mentions_one || (!opens_it(&robot.name) && state.all_agents().any(|agent| opens_it(&agent.card.display_name)))
}

/// The text without markup, and with names for pills and ids. Those whom it names that way are added to `mentioned`.
/// `labels` gets the names of those who are not in the room, as a bridge's users are not until they write.
fn words(
    state: &RoomState,
    event: &RoomEvent,
    mentioned: &mut Vec<OwnedUserId>,
    labels: &mut BTreeMap<OwnedUserId, String>,
) -> Option<String> {
    let content = &event.content;
    let body = relay::body(event)?;
    match content["msgtype"].as_str()? {
        "m.text" | "m.emote" => {}
        // A file's body is its name, unless that stands apart and the body is a caption.
        "m.image" | "m.video" | "m.file" | "m.audio"
            if content["filename"].as_str().is_some_and(|name| name != body) => {}
        _ => return None,
    }
    let mut pills = 0;
    let mut name_of = |user: &UserId, label: &str| {
        pills += 1;
        if pills > MOST_PILLS {
            return String::new();
        }
        if mentioned.iter().all(|known| known != user) {
            mentioned.push(user.to_owned());
        }
        let name = match &state.agents_of(user)[..] {
            [agent] if names::is_bridged(user) => agent.card.display_name.clone(),
            [] if !state.is_joined(user) && !label.trim().is_empty() => {
                labels.entry(user.to_owned()).or_insert_with(|| tidy_name(label)).clone()
            }
            _ => state.person(user).name,
        };
        // Or a name such as "!sc end" would turn a moderator's mention of it into a command.
        name.replace(['!', '！'], "")
    };
    let is_html = content["format"] == "org.matrix.custom.html";
    let formatted = if is_html { content["formatted_body"].as_str() } else { None };
    let text = formatted
        .and_then(|html| html::words(html, &mut name_of))
        .map(|text| relay::without_name(event, &text).to_owned());
    let text =
        text.unwrap_or_else(|| if event.reply_to().is_some() { without_fallback(body) } else { body }.to_owned());
    let mut text = MatrixId::replace_in(&text, |id| match <&UserId>::try_from(id.text) {
        Ok(user) if state.is_joined(user) => name_of(user, id.text),
        _ => id.text.to_owned(),
    });
    // With no pill, a client writes the display name, which has the venue in it.
    for agent in mentioned.iter().take(limits::TARGETS).flat_map(|user| state.agents_of(user)) {
        text = text.replace(&format!("{} ({})", agent.card.display_name, agent.venue.name), &agent.card.display_name);
    }
    let text = text.trim().replace('\0', "");
    let is_emote = content["msgtype"] == "m.emote" && !text.is_empty();
    Some(if is_emote { format!("{} {text}", relay::speaker(state, event).name) } else { text })
}

/// A mention of an account is for its owner. Of another user's several agents, it is for those that `text` names.
fn participants_of(state: &RoomState, user: &UserId, text: &str, label: Option<&String>) -> Vec<ParticipantRef> {
    if state.is_a_person(user) {
        let person = state.person(user);
        return vec![ParticipantRef { name: label.cloned().unwrap_or(person.name), ..person }];
    }
    let mut agents = state.agents_of(user);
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

/// Older clients quote the line that they reply to.
fn without_fallback(mut body: &str) -> &str {
    while body.starts_with("> ") || body.starts_with(">\n") {
        body = body.split_once('\n').map_or("", |(_, rest)| rest);
    }
    body
}
