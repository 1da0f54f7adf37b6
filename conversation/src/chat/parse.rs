//! Reading what follows `!sc`, as phones and Japanese keyboards really give it.

use stackchan_protocol::{RequestId, RequestMove};

use crate::{Control, Refusal, language::Folded};

/// What a phone or a habit adds at the end of a command.
const FULL_STOPS: [char; 8] = ['.', '。', '．', '!', '！', '?', '？', '、'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Help,
    Who,
    Status,
    Why,
    Requests,
    Ask,
    Topic,
    Next,
    Mute,
    Unmute,
    Allow,
    Disallow,
    Pause,
    Start,
    End,
    Host,
    Move(RequestMove),
}

/// In their folded spelling. Japanese words need no space after them.
const VERBS: [(Verb, &[&str]); 18] = [
    (Verb::Help, &["help", "へるぷ", "使い方"]),
    (Verb::Who, &["who", "だれ", "誰", "参加者"]),
    (Verb::Status, &["status", "状況", "じょうきょう", "状態"]),
    (Verb::Why, &["why", "なぜ", "理由"]),
    (Verb::Requests, &["requests", "依頼一覧"]),
    (Verb::Ask, &["ask", "依頼", "いらい", "お願い", "おねがい"]),
    (Verb::Topic, &["topic", "話題", "わだい", "とぴっく"]),
    (Verb::Next, &["next", "次は", "次", "つぎ"]),
    (Verb::Unmute, &["unmute", "みゅーと解除", "みゅーと 解除", "みゅーとかいじょ"]),
    (Verb::Mute, &["mute", "みゅーと"]),
    (Verb::Disallow, &["disallow", "不許可", "ふきょか"]),
    (Verb::Allow, &["allow", "許可", "きょか"]),
    (Verb::Pause, &["pause", "stop", "一時停止", "いちじていし"]),
    (Verb::Start, &["start", "resume", "開始", "かいし", "再開", "さいかい"]),
    (Verb::End, &["end", "終了", "しゅうりょう"]),
    (Verb::Host, &["host", "司会"]),
    (Verb::Move(RequestMove::Approve), &["承認", "しょうにん"]),
    (Verb::Move(RequestMove::Reject), &["却下", "きゃっか"]),
];

impl Control {
    /// Reads a command that steers the talk, as it is typed after `!sc`.
    pub fn from_chat(text: &str) -> Result<Self, Refusal> {
        let usage = "commands: next NAME, topic TEXT, mute NAME, unmute NAME, pause, start, end, approve R-001, \
                     reject R-001 REASON";
        let control = split(text).and_then(|(verb, rest)| control(verb, rest, bare(rest).to_owned()));
        control.ok_or_else(|| Refusal::Invalid(usage.to_owned()))
    }
}

/// The verb, and what follows it as it was typed.
pub(super) fn split(text: &str) -> Option<(Verb, &str)> {
    let text = text.trim();
    if text.trim_matches(FULL_STOPS).is_empty() {
        return Some((Verb::Help, ""));
    }
    let words = VERBS.iter().flat_map(|(verb, words)| words.iter().map(move |word| (*verb, *word)));
    let starting = |text| words.clone().find_map(|(verb, word)| Some((verb, after(text, word)?)));
    // Japanese puts the verb last, as in みどりをミュート.
    let ending = || {
        let (object, verb) = text.trim_end_matches(FULL_STOPS).rsplit_once('を')?;
        starting(verb).filter(|(_, rest)| ["", "して"].contains(rest)).map(|(verb, _)| (verb, object))
    };
    let known = starting(text).or_else(ending);
    let (verb, rest) = known.or_else(|| {
        let (word, rest) = first_word(text);
        let action = serde_json::from_value(Folded::new(word.trim_matches(FULL_STOPS)).into_text().into()).ok()?;
        Some((Verb::Move(action), rest))
    })?;
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '：' | '、' | ','));
    Some((verb, if rest.trim_matches(FULL_STOPS).is_empty() { "" } else { rest }))
}

/// `None` for a verb that steers nothing, or that lacks what it needs.
pub(super) fn control(verb: Verb, rest: &str, agent: String) -> Option<Control> {
    Some(match verb {
        Verb::Next | Verb::Mute | Verb::Unmute | Verb::Allow | Verb::Disallow if agent.is_empty() => return None,
        Verb::Next => Control::Next { agent },
        Verb::Mute => Control::Mute { agent },
        Verb::Unmute => Control::Unmute { agent },
        Verb::Allow => Control::Allow { agent },
        Verb::Disallow => Control::Disallow { agent },
        Verb::Topic if !rest.is_empty() => Control::Topic { topic: unquoted(rest).to_owned() },
        Verb::Pause if rest.is_empty() => Control::Pause,
        Verb::Start if rest.is_empty() => Control::Start,
        Verb::Start if after(bare(rest), "again") == Some("") => Control::Reopen,
        Verb::End if rest.is_empty() => Control::End,
        Verb::Move(action) => {
            let (number, reason) = first_word(rest);
            let request = RequestId::from_typed(&Folded::new(bare(number)).into_text())?;
            Control::MoveRequest { request, action, text: reason.to_owned() }
        }
        _ => return None,
    })
}

/// What follows `folded` at the start of `text`, whatever the width, kana or case that it was typed in.
pub(super) fn after<'a>(text: &'a str, folded: &str) -> Option<&'a str> {
    // Half-width kana take two characters for one, and a phone may slip in invisible ones.
    let ends = text.char_indices().map(|(start, c)| start + c.len_utf8()).take(2 * folded.chars().count() + 2);
    let end = ends.filter(|end| Folded::new(&text[..*end]).into_text() == folded).last()?;
    let is_latin = |c: char| Folded::new(&c.to_string()).into_text().starts_with(|c: char| c.is_ascii_alphanumeric());
    (!(folded.ends_with(is_latin) && text[end..].starts_with(is_latin))).then_some(&text[end..])
}

/// A name without the marks around it.
pub(super) fn bare(name: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || FULL_STOPS.contains(&c) || "@＠:：,\"'“”‘’「」『』".contains(c);
    name.trim_matches(is_mark)
}

fn unquoted(text: &str) -> &str {
    let inside = |(open, close): (char, char)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains([open, close]))
    };
    [('"', '"'), ('“', '”'), ('「', '」')].into_iter().find_map(inside).unwrap_or(text)
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}
