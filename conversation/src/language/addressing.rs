//! Telling talk to someone from talk about them. When unsure, it names nobody.

use stackchan_protocol::{Language, shorten};

use super::{
    Folded, english,
    fold::Script,
    has_any, japanese,
    mention::{self, Group, Named, Reading, Stance},
    question::asks,
    sentence::{SENTENCE_MARKS, sentence_from},
};

/// Beyond this a line is an essay, and only its two ends are read.
const MOST_CHARS: usize = 600;
const YOU_ALL: &str = "you all|you guys|all of you|each of you";

/// Whom a line is for. Members are given by their index.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addressed {
    /// For each name that is addressed, in order, the members who bear it: more than one if they share it.
    pub names: Vec<Vec<usize>>,
    /// It is for all, as with "hello everyone".
    pub everyone: bool,
    /// Which of `names` is asked to speak, when others are only thanked or greeted first.
    pub asked: Option<usize>,
    /// The reasoning in words, as `explain` prints it.
    pub why: String,
}

struct GroupReading<'a> {
    group: Group<'a>,
    stance: Stance,
    why: &'static str,
}

/// Whom `text` is for. `speaker` is the member who says it, and who is never addressed.
pub fn addressed(members: &[Named], speaker: Option<usize>, text: &str) -> Addressed {
    let line = Folded::new(&both_ends(text));
    let mut mentions = mention::find(&line, members);
    mentions.retain_mut(|mention| {
        let is_everyone = mention.bearers.is_empty();
        mention.bearers.retain(|bearer| Some(*bearer) != speaker);
        is_everyone || !mention.bearers.is_empty()
    });
    let reads: Vec<_> = mention::groups(&line, &mentions).flat_map(read).collect();
    let stands = |read: &GroupReading| read.stance > Stance::About && !reads.iter().any(|other| other.outdoes(read));
    let has_name = reads.iter().any(|read| stands(read) && !read.group.is_everyone());
    let counts = |read: &GroupReading| stands(read) && !(has_name && read.group.is_everyone());
    let (chosen, passed_over): (Vec<_>, Vec<_>) = reads.iter().partition(|read| counts(read));

    let mut result = Addressed { everyone: !has_name && has_any(&line.text, YOU_ALL), ..Addressed::default() };
    for read in &chosen {
        let first_new = result.names.len();
        for mention in read.group.mentions {
            result.everyone |= mention.bearers.is_empty();
            if !mention.bearers.is_empty() && !result.names.contains(&mention.bearers) {
                result.names.push(mention.bearers.clone());
            }
        }
        if first_new < result.names.len() && (first_new > 0 || asks(sentence_from(read.group.after()))) {
            result.asked = Some(first_new);
        }
    }
    let explain = |read: &&GroupReading| {
        let why = if read.stance > Stance::About && !counts(read) { "another is called" } else { read.why };
        format!("{}: {why}", shorten(read.group.spelt(), 40))
    };
    let reasons: Vec<_> = chosen.iter().chain(&passed_over).take(8).map(explain).collect();
    result.why = match (reasons.is_empty(), result.everyone) {
        (true, true) => "the whole company is spoken to".to_owned(),
        (true, false) => "no name is in the text".to_owned(),
        (false, _) => reasons.join("; "),
    };
    result
}

/// Names in a row are read as one, unless a call ends or begins among them: "A, B is late", "I agree with A, B".
fn read(group: Group) -> Vec<GroupReading> {
    let whole = GroupReading::of(group);
    let count = whole.group.mentions.len();
    for split in 1..count {
        let head = GroupReading::of(whole.group.part(0..split));
        let tail = GroupReading::of(whole.group.part(split..count));
        let between = &tail.group.before()[head.group.before().len() + head.group.spelt().len()..];
        let is_a_break = between.chars().all(|c| matches!(c, '、' | ',' | ' ' | '@'));
        let is_a_list = count > 2 && tail.group.spelt().contains(['、', ',']);
        let splits = match (head.stance, tail.stance) {
            (Stance::At, _) => is_a_break,
            (Stance::Called, Stance::About | Stance::Subject | Stance::Asked) => is_a_break && !is_a_list,
            (Stance::About, Stance::Called | Stance::At) => is_a_break && count == 2 && whole.stance == Stance::About,
            _ => false,
        };
        if splits {
            return [head].into_iter().chain(read(tail.group)).collect();
        }
    }
    vec![whole]
}

impl<'a> GroupReading<'a> {
    fn of(group: Group<'a>) -> Self {
        let (stance, why) = reading(&group);
        Self { group, stance, why }
    }

    /// A call makes a mere subject into someone who is talked about, as it does one who is asked about nearby.
    fn outdoes(&self, other: &Self) -> bool {
        let comes_first = self.group.before().len() < other.group.before().len();
        let (first, second) = if comes_first { (&self.group, &other.group) } else { (&other.group, &self.group) };
        let between =
            first.after().get(..second.before().len().saturating_sub(first.before().len() + first.spelt().len()));
        let between = between.unwrap_or_default();
        let share_a_sentence = !between.contains(SENTENCE_MARKS);
        match (self.stance, other.stance) {
            (Stance::At, Stance::Asked) | (Stance::Asked | Stance::Called | Stance::At, Stance::Subject) => true,
            (Stance::Called, Stance::Asked) => share_a_sentence,
            // "A says so, but does B?"
            (Stance::Asked, Stance::Asked) => {
                share_a_sentence && !comes_first && has_any(between, "けど|けれど|が、|から、")
            }
            _ => false,
        }
    }
}

fn reading(group: &Group) -> Reading {
    let before = group.before();
    if before.strip_suffix('@').is_some_and(|before| Script::ending(before) != Script::Latin) {
        return (Stance::At, "it follows an @");
    }
    let is_open = |open: char, close: char| before.matches(open).count() > before.matches(close).count();
    if is_open('「', '」') || is_open('『', '』') || is_open('“', '”') || before.matches('"').count() % 2 == 1 {
        let is_whole_line = before.chars().count() == 1 && group.after().trim_end().ends_with(['」', '』', '”', '"']);
        if !is_whole_line {
            return (Stance::About, "it is quoted");
        }
    }
    let around = format!("{before}{}", group.after());
    let has_latin_words = around.chars().any(|c| c.is_ascii_alphabetic());
    match Language::of(if has_latin_words { &around } else { group.spelt() }) {
        Language::En if Language::of(&around) == Language::En => english::read(group),
        Language::En | Language::Ja => japanese::read(group),
    }
}

fn both_ends(text: &str) -> String {
    let skipped = text.chars().count().saturating_sub(MOST_CHARS);
    if skipped == 0 {
        return text.to_owned();
    }
    text.chars().take(MOST_CHARS / 2).chain(['\n']).chain(text.chars().skip(MOST_CHARS / 2 + skipped)).collect()
}
