//! The YAML parser's complaints in plain words: the key, and what it takes.

use stackchan_protocol::{Text, text};

/// `said` is the parser's own message, and `typed` the line.
pub(super) fn in_syntax(said: &str, typed: &str) -> Text {
    if said.contains("duplicate") {
        text!("cli-charter-twice")
    } else if said.contains("depth") {
        text!("cli-charter-too-deep")
    } else if typed.contains("- @") || typed.contains("[@") || typed.contains(": @") {
        text!("cli-charter-hint-at-sign")
    } else if typed.matches(": ").count() > 1 && said.contains("mapping values") {
        text!("cli-charter-hint-colon")
    } else {
        text!("cli-charter-syntax", said)
    }
}

pub(super) fn at_key(key: &str, said: &str, typed: &str) -> Text {
    // Serde puts each name in backticks: first the one that it speaks of, and then those that it knows.
    let mut names = said.split('`').skip(1).step_by(2);
    let name = names.next().unwrap_or_default();
    if said.starts_with("missing field") {
        return match name {
            "band" => text!("cli-charter-no-band", what = what_it_takes("band")),
            _ => text!("cli-charter-missing", key = item_around(key), name),
        };
    }
    if said.starts_with("unknown ") {
        return unknown(key, name, said);
    }
    let problem = match key {
        "" => return text!("cli-charter-no-keys"),
        _ => text!("cli-charter-takes", key, what = what_it_takes(key)),
    };
    let is_an_item_with_a_colon = typed.trim_start().starts_with('-') && typed.contains(": ");
    if is_an_item_with_a_colon && said.contains("string") && !key.starts_with("members") {
        return text!("cli-charter-with-hint", problem, hint = text!("cli-charter-hint-colon"));
    }
    problem
}

fn unknown(key: &str, name: &str, said: &str) -> Text {
    let listed = said.split_once("expected").map_or("", |(_, listed)| listed);
    let words = listed.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let known = Vec::from_iter(words.filter(|word| !["", "one", "of", "or"].contains(word)));
    let likeness = |word: &&str| strsim::jaro(&name.to_lowercase(), &word.to_lowercase());
    let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match nearest.filter(|word| likeness(word) > 0.8) {
        Some(word) => text!("cli-charter-hint-spelling", word),
        None => text!("cli-charter-hint-choices", known = known.join(", ")),
    };
    let problem = if said.starts_with("unknown field") {
        text!("cli-charter-unknown-key", key, name)
    } else {
        text!("cli-charter-unknown-value", key, name)
    };
    text!("cli-charter-with-hint", problem, hint)
}

/// The parser places a missing key at the last one that is there.
fn item_around(key: &str) -> &str {
    if key.ends_with(']') { key } else { key.rsplit_once('.').map_or(key, |(item, _)| item) }
}

fn what_it_takes(key: &str) -> Text {
    let last = key.rsplit('.').next().unwrap_or(key);
    let (name, is_an_item) = last.split_once('[').map_or((last, false), |(name, _)| (name, true));
    let one_of = |known: &str| text!("cli-charter-takes-one-of", known);
    match name {
        "band" => text!("cli-charter-takes-id"),
        "members" if is_an_item => text!("cli-charter-takes-seat"),
        "topics" | "tools" if is_an_item => text!("cli-charter-takes-entry"),
        _ if is_an_item => text!("cli-charter-takes-text"),
        "rules" | "members" | "topics" | "approvals" | "tools" | "aliases" | "blocked" | "secrets" | "notes"
        | "invite" | "moderators" => text!("cli-charter-takes-list"),
        "host" | "limits" | "manners" | "matrix" | "grants" | "safety" => text!("cli-charter-takes-keys"),
        "language" => one_of("ja, en"),
        "type" => one_of("policy, systemVoice, agentParticipant, operator"),
        "runtime" => one_of("edge, companion, cloud, operatorConsole"),
        "access" => one_of("invite, public"),
        "transcriptVisibility" | "transcript_visibility" => one_of("none, sinceJoin, full"),
        "yield_to_people" | "fillers" | "move_on" | "encrypted" => one_of("true, false"),
        _ if name.starts_with("can") => one_of("true, false"),
        _ if name.ends_with("_ms") || ["robot_turns", "turns", "max_chars"].contains(&name) => {
            text!("cli-charter-takes-number")
        }
        _ => text!("cli-charter-takes-text"),
    }
}
