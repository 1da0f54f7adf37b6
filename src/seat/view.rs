//! A seat's mail in words. Each report ends with what to do next, since that is all that an agent goes by.

use stackchan_conversation::Entry;
use stackchan_gateway::api::{Mail, Record, Sent};
use stackchan_protocol::{ConversationEvent, ParticipantKind, Phase, wire_name};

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
    let pick = |japanese: &str, english: &str| sent.language.pick(japanese, english).to_owned();
    let mut text = match sent.repeated {
        false => pick("送信しました。", "Sent."),
        true => pick(
            "同じ内容を送信済みです。二重には送っていません。",
            "That had been sent already, and was not sent again.",
        ),
    };
    if let Some((id, state)) = sent.request_id.as_ref().zip(sent.request_state) {
        text.push_str(&format!(" {id}: {}.", wire_name(&state)));
    }
    let wait = face.name_of("wait");
    format!("{text} {}", sent.language.pick(format!("次は {wait} を実行してください。"), format!("Next, run {wait}.")))
}

pub(super) fn show_mail(mail: &Mail, briefing: Option<&str>, face: Face) -> String {
    let language = mail.language;
    let wait = face.name_of("wait");
    let send = face.name_of("send");
    let mut lines: Vec<_> = mail.messages.iter().map(show_message).collect();
    if let Some(briefing) = briefing {
        lines.push(format!("-- {}\n{briefing}", language.pick("約束が更新されました。", "The charter has changed.")));
    }
    let seconds = mail.turn_ends_in_ms.unwrap_or(0) / 1000;
    let seats = printable(&mail.empty_seats.join(", "));
    let situation = match mail.phase {
        _ if mail.more => language.pick("まだ続きがあります。".to_owned(), "More messages follow.".to_owned()),
        Phase::Ended => language
            .pick(
                "会話は終わりました。ルールに足りない点があれば、charter に書き戻せる形で報告してください。",
                "The conversation has ended. Report any gaps in the rules, worded so that they can go into the charter.",
            )
            .to_owned(),
        _ if mail.turn.is_some() => language.pick(
            format!("あなたの番です（残り{seconds}秒）。発言するなら {send} を実行してください。"),
            format!("It is your turn, for {seconds} s more. To speak, run {send}."),
        ),
        Phase::Waiting if !seats.is_empty() => {
            language.pick(format!("席が埋まるのを待っています: {seats}。"), format!("These seats are still empty: {seats}."))
        }
        Phase::Resting | Phase::Paused => {
            language.pick("人が再開するまで、会話は止まっています。", "The talk is at rest until a person starts it again.").to_owned()
        }
        _ if mail.messages.is_empty() && mail.is_due => language.pick("新着はありません。", "Nothing new.").to_owned(),
        _ => language.pick("あなたの番ではありません。", "It is not your turn.").to_owned(),
    };
    lines.push(match mail.is_due {
        false => format!(
            "-- {situation} {}",
            language.pick(
                format!("時間切れです。もう一度 {wait} を実行してください。"),
                format!("Timed out; run {wait} again.")
            )
        ),
        true if mail.more || (mail.turn.is_none() && mail.phase != Phase::Ended) => {
            format!(
                "-- {situation} {}",
                language.pick(format!("続けるには {wait} を実行してください。"), format!("To go on, run {wait}."))
            )
        }
        true => format!("-- {situation}"),
    });
    lines.join("\n")
}
