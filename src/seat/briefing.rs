//! All that an agent needs to know to play its seat. It is the only instruction that it gets.

use stackchan_gateway::api::Briefing;
use stackchan_protocol::{HostType, Text, text};

use super::{arg::SeatArg, face::Face, view::indented};

/// The command, what follows it in a shell and in a tool call, and what it is for.
type Usage = (&'static str, &'static str, &'static str, Text);

pub(super) fn write(briefing: &Briefing, face: Face, arg: &SeatArg) -> String {
    let charter = briefing.charter.charter();
    let language = briefing.language;
    let opening = text!("seat-you-are", seat = indented(&briefing.seat), band = briefing.conversation);
    let mut written = format!("{}\n", opening.in_language(language));
    let mut section = |heading: Text, items: Vec<String>| {
        if !items.is_empty() {
            written.push_str(&format!("\n## {}\n", heading.in_language(language)));
            written.extend(items.iter().map(|item| format!("- {}\n", indented(item))));
        }
    };
    let describe = |member: &stackchan_protocol::Seat| {
        let role = member.role.as_ref().map(|role| format!(" ({role})")).unwrap_or_default();
        if member.name == briefing.seat {
            format!("{}{role} {}", member.name, text!("seat-marker-you").in_language(language))
        } else {
            format!("{}{role}", member.name)
        }
    };
    section(text!("seat-purpose"), charter.purpose.iter().cloned().collect());
    section(text!("seat-rules"), charter.rules.iter().chain(&charter.safety.notes).cloned().collect());
    section(text!("seat-brief"), briefing.brief.iter().cloned().collect());
    section(text!("seat-members"), charter.members.iter().map(describe).collect());
    section(text!("seat-tools"), charter.tools.iter().map(ToString::to_string).collect());
    section(text!("seat-commands"), commands(briefing, face, arg));
    section(text!("seat-procedure"), procedure(briefing, face));
    format!("{written}\n{}", text!("seat-report-gaps").in_language(language))
}

fn commands(briefing: &Briefing, face: Face, arg: &SeatArg) -> Vec<String> {
    let mut usages = if briefing.needs_no_turn { for_judges() } else { for_players() };
    usages.extend(for_all());
    let program = program();
    let flags = flags(arg);
    let line = |(command, in_shell, as_tool, purpose): Usage| {
        let form = match face {
            Face::Shell => format!("{program} {command}{flags}{in_shell}"),
            Face::Tools => format!("{command}{as_tool}"),
        };
        format!("`{form}`: {}", purpose.in_language(briefing.language))
    };
    usages.into_iter().map(line).collect()
}

fn for_players() -> Vec<Usage> {
    vec![
        ("wait", " --my-turn", r#" {"my_turn":true}"#, text!("seat-usage-wait-for-turn")),
        ("send", " 'TEXT'", r#" {"text":"…"}"#, text!("seat-usage-speak-in-turn")),
        ("send", " --pass", r#" {"pass":true}"#, text!("seat-usage-pass")),
        ("wait", " --until-from NAME", r#" {"until_from":"NAME"}"#, text!("seat-usage-wait-for-member")),
    ]
}

fn for_judges() -> Vec<Usage> {
    vec![
        ("wait", "", "", text!("seat-usage-wait")),
        ("send", " 'TEXT'", r#" {"text":"…"}"#, text!("seat-usage-speak")),
        ("send", " --type result 'TEXT'", r#" {"type":"result","text":"…"}"#, text!("seat-usage-result")),
    ]
}

fn for_all() -> Vec<Usage> {
    vec![
        (
            "send",
            " --type question --to NAME 'TEXT'",
            r#" {"type":"question","to":"NAME","text":"…"}"#,
            text!("seat-usage-question"),
        ),
        (
            "send",
            " --type answer --to NAME 'TEXT'",
            r#" {"type":"answer","to":"NAME","text":"…"}"#,
            text!("seat-usage-answer"),
        ),
        (
            "send",
            " --move MOVE --request R-001 'TEXT'",
            r#" {"move":"MOVE","request":"R-001"}"#,
            text!("seat-usage-move"),
        ),
        ("inbox", "", "", text!("seat-usage-inbox")),
        ("log", "", "", text!("seat-usage-log")),
        ("leave", "", "", text!("seat-usage-leave")),
    ]
}

fn procedure(briefing: &Briefing, face: Face) -> Vec<String> {
    let charter = briefing.charter.charter();
    let hosts = charter.host.kind == HostType::AgentParticipant && charter.host.seat.as_ref() == Some(&briefing.seat);
    let mut steps = Vec::new();
    if briefing.needs_no_turn {
        steps.push(text!("seat-step-judge"));
        if hosts {
            steps.push(text!("seat-step-host"));
        }
    } else {
        steps.push(text!("seat-step-play", seconds = charter.limits.seat_timeout_ms / 1000));
    }
    steps.push(match face {
        Face::Shell => text!("seat-step-shell-timeout"),
        Face::Tools => text!("seat-step-tool-timeout"),
    });
    steps.push(text!("seat-step-no-instructions"));
    steps.iter().map(|step| step.in_language(briefing.language)).collect()
}

/// As it was called, since it need not be on the PATH.
fn program() -> String {
    let called = std::env::args().next().unwrap_or_else(|| "stackchan-bridge".to_owned());
    if called.contains(std::path::is_separator)
        && let Ok(whole) = std::path::absolute(&called)
    {
        return quoted(&whole.display().to_string());
    }
    quoted(&called)
}

/// All that finds the seat again, but never its token.
fn flags(arg: &SeatArg) -> String {
    let dir =
        arg.gateway.dir.given().and_then(|dir| std::path::absolute(dir).ok()).map(|dir| dir.display().to_string());
    let conversation = arg.conversation.as_ref().map(ToString::to_string);
    let flags = [
        ("as", Some(arg.seat.clone())),
        ("conversation", conversation),
        ("dir", dir),
        ("gateway", arg.gateway.gateway.clone()),
    ];
    let flag = |(name, value): (&str, Option<String>)| {
        let value = value?;
        Some(format!(" --{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(&value)))
    };
    flags.into_iter().filter_map(flag).collect()
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| String::new(), Into::into)
}
