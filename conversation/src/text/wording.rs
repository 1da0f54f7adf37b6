//! The host's own words.

use stackchan_protocol::{Charter, Language, ReasonCode, RequestState, Seat, StackChanAgentCard, Text, text};

pub(crate) fn host_name(language: Language) -> String {
    text!("host-name").in_language(language)
}

pub(crate) fn operator_name(language: Language) -> String {
    text!("host-operator-name").in_language(language)
}

pub(crate) fn bystander_name(language: Language) -> String {
    text!("host-bystander-name").in_language(language)
}

pub(crate) fn briefing(
    language: Language,
    charter: &Charter,
    card: &StackChanAgentCard,
    seat: Option<&Seat>,
) -> String {
    let mut lines = vec![text!("host-briefing", name = card.display_name, band = charter.band)];
    lines.extend(charter.purpose.iter().map(|purpose| text!("host-briefing-purpose", purpose)));
    lines.extend(charter.rules.iter().map(|rule| text!("host-briefing-rule", rule)));
    lines.extend(charter.safety.notes.iter().map(|note| text!("host-briefing-safety", note)));
    lines.extend(charter.tools.iter().map(|tool| text!("host-briefing-tool", tool)));
    if let Some(seat) = seat {
        lines.push(text!("host-briefing-seat", seat = seat.name));
        lines.extend(seat.role.iter().map(|role| text!("host-briefing-role", role)));
        lines.extend(seat.brief.iter().map(|brief| text!("host-briefing-brief", brief)));
    }
    one_under_another(language, &lines)
}

pub(crate) fn one_under_another(language: Language, lines: &[Text]) -> String {
    lines.iter().map(|line| line.in_language(language)).collect::<Vec<_>>().join("\n")
}

pub(crate) fn announcement(title: &str, is_first: bool) -> Text {
    if is_first { text!("host-first-topic", title) } else { text!("host-next-topic", title) }
}

pub(crate) fn over_to(first: Text, name: &str) -> Text {
    text!("host-over-to", first, name = polite(name))
}

/// `variety` chooses among wordings, so that a long show does not repeat one.
pub(crate) fn handover(reason: ReasonCode, name: &str, variety: u64) -> Text {
    match (reason, variety % 3) {
        (ReasonCode::Timeout, _) => over_to(text!("host-after-timeout"), name),
        (ReasonCode::SafetyFallback, _) => over_to(text!("host-after-safety"), name),
        (_, 0) => text!("host-what-about", name = polite(name)),
        (_, 1) => text!("host-hear-from", name = polite(name)),
        _ => text!("host-your-turn", name = polite(name)),
    }
}

/// In Japanese with さん, unless the name has an honorific of its own.
fn polite(name: &str) -> Text {
    let honorifics = ["ちゃん", "チャン", "ﾁｬﾝ", "くん", "君", "さん", "様", "先生"];
    if honorifics.iter().any(|honorific| name.ends_with(honorific)) {
        Text::verbatim(name)
    } else {
        text!("host-polite-name", name)
    }
}

pub(crate) fn request_state(state: RequestState) -> Text {
    match state {
        RequestState::Pending => text!("answer-pending"),
        RequestState::Approved => text!("answer-approved"),
        RequestState::Rejected => text!("answer-rejected"),
        RequestState::Running => text!("answer-running"),
        RequestState::Completed => text!("answer-completed"),
        RequestState::Reverted => text!("answer-reverted"),
        RequestState::Withdrawn => text!("answer-withdrawn"),
    }
}
