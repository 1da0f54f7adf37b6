//! A seat's mail in words. Each report ends with what to do next, since that is all that an agent goes by.

use stackchan_conversation::Entry;
use stackchan_gateway::api::{Mail, Record, Sent};
use stackchan_protocol::{ConversationEvent, ParticipantKind, Phase, Text, text, wire_name};

use super::face::Face;
use crate::process::printable;

pub(crate) fn message_in(record: &Record) -> Option<&ConversationEvent> {
    let Entry::Event { event, .. } = &record.entry else { return None };
    event.is_a_message().then_some(event)
}

/// Later lines of a message are indented, so that none can pass for another message or for the program's words.
pub(crate) fn show_message(event: &ConversationEvent) -> String {
    let request = event.request.as_ref();
    let speaker = request.and_then(|request| request.by.as_ref()).unwrap_or(&event.sender);
    let mut marks: Vec<_> = event.intent.iter().map(wire_name).collect();
    marks.extend(request.and_then(|request| {
        Some(format!("{} {}, now {}", request.id.as_ref()?, wire_name(&request.action?), wire_name(&request.state?)))
    }));
    let flags = [
        (event.notice, "notice"),
        (speaker.kind == ParticipantKind::Person, "person"),
        (event.private, "private"),
        (event.late, "late"),
    ];
    marks.extend(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_owned()));
    let marks = if marks.is_empty() { "note".to_owned() } else { marks.join(", ") };
    let to: Vec<_> = event.targets.iter().map(|target| target.name.as_str()).collect();
    let to = if to.is_empty() { String::new() } else { format!(" → {}", to.join(", ")) };
    let data = || if event.content.is_string() { String::new() } else { event.content.to_string() };
    let text = event.text().map_or_else(data, str::to_owned);
    format!("[{marks}] {}: {}", printable(&format!("{}{to}", speaker.name)), indented(&text))
}

pub(super) fn indented(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n    ")
}

pub(super) fn show_sent(sent: &Sent, face: Face) -> String {
    let outcome = if sent.repeated { text!("seat-mail-sent-already") } else { text!("seat-mail-sent") };
    let mut parts = vec![outcome.in_language(sent.language)];
    if let Some((id, state)) = sent.request_id.as_ref().zip(sent.request_state) {
        parts.push(format!("{id}: {}.", wire_name(&state)));
    }
    parts.push(text!("seat-mail-next-wait", wait = face.name_of("wait")).in_language(sent.language));
    parts.join(" ")
}

pub(super) fn show_mail(mail: &Mail, briefing: Option<&str>, face: Face) -> String {
    let mut lines: Vec<_> = mail.messages.iter().map(show_message).collect();
    if let Some(briefing) = briefing {
        lines.push(format!("-- {}\n{briefing}", text!("seat-mail-charter-changed").in_language(mail.language)));
    }
    let situation = situation(mail, face).in_language(mail.language);
    lines.push(match next_step(mail, face) {
        Some(next) => format!("-- {situation} {}", next.in_language(mail.language)),
        None => format!("-- {situation}"),
    });
    lines.join("\n")
}

fn situation(mail: &Mail, face: Face) -> Text {
    let seconds = mail.turn_ends_in_ms.unwrap_or(0) / 1000;
    let seats = printable(&mail.empty_seats.join(", "));
    match mail.phase {
        _ if mail.more => text!("seat-mail-more-follow"),
        Phase::Ended => text!("seat-mail-talk-ended"),
        _ if mail.turn.is_some() => text!("seat-mail-your-turn", seconds, send = face.name_of("send")),
        Phase::Waiting if !seats.is_empty() => text!("seat-mail-empty-seats", seats),
        Phase::Resting | Phase::Paused => text!("seat-mail-at-rest"),
        _ if mail.messages.is_empty() && mail.is_due => text!("seat-mail-nothing-new"),
        _ => text!("seat-mail-turn-is-anothers"),
    }
}

/// `None` where the situation says it all.
fn next_step(mail: &Mail, face: Face) -> Option<Text> {
    let wait = face.name_of("wait");
    if !mail.is_due {
        Some(text!("seat-mail-timed-out", wait))
    } else if mail.more || (mail.turn.is_none() && mail.phase != Phase::Ended) {
        Some(text!("seat-mail-go-on", wait))
    } else {
        None
    }
}
