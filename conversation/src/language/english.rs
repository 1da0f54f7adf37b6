//! What the words around a name say about it in English.

use super::{
    before_any,
    fold::Script,
    is_one_of,
    mention::{Group, Reading, Stance},
    question::{AUXILIARIES, asks},
    sentence::sentence_from,
    words,
};

/// Names that are everyday words too, and need more evidence when no comma sets them off.
const COMMON_WORDS: &str = "will|may|mark|bill|max|rose|hope|pat|chip|sunny|grace|joy|faith|art|bob|rob|sue|jack|frank|drew|grant|chase|\
    april|june|august|dawn|ray|rich|guy|penny|ruby|amber|lily|daisy|ivy|holly|iris|olive|ginger|pepper|cookie|honey|buddy|lucky|sky|\
    star|summer|autumn|river|rain|blue|red|green|echo|dot|bolt|spark|pixel|nick|don|ok|all|guys|folks|user|root|guest|help|test|me|the|a";
const OPENERS: &str = "hey|hi|ok|okay|so|well|and|now|oh|um|uh|yo|alright|right|but|also|anyway|please|listen|look|then|next|btw|ah|hmm|dear";
/// What comes right before the name of whoever it is said to.
const GREETINGS: &str = "hey|hi|hello|yo|hiya|howdy|hi there|hello there|thanks|thank you|thx|ty|thanks a lot|thank you so much|thank you very much|\
    cheers|sorry|bye|goodbye|good morning|morning|good afternoon|good evening|good night|goodnight|night|welcome|welcome back|congratulations|\
    congrats|well done|good job|nice job|great job|nice work|nice one|good luck|good point|happy birthday|see you|see you later|over to you|\
    back to you|about you|and you|your turn|go ahead|go on|come on|take it away|how are you|are you there|meet you|excuse me|welcome aboard|np";
const HANDOVERS: &str = "let's hear from|lets hear from|let us hear from|like to hear from|love to hear from|let's ask|lets ask|like to ask|want to ask|over to|\
    question for|question is for|one is for|one's for|next up is|up next is|next is|next up|next we have|let's go to|let's start with|let's turn to|\
    the floor to|the mic to|please welcome";
const COMMANDS: &str = "tell|say|come|go|look|give|show|turn|stop|wait|play|sing|help|try|take|let|let's|lets|read|start|wake|listen|ask|introduce|\
    explain|check|put|bring|get|make|set|open|close|pick|speak|talk|dance|nod|be|don't|dont|keep|use|run|type|remind|call|repeat|hold|please";
const QUESTION_WORDS: &str = "what|what's|whats|where|where's|when|why|how|how's|which|who|who's|any";
const SECOND_PERSON: &str = "you|your|you're|youre|yours|u|please|yourself";
/// After a name, they make it the subject.
const THIRD_PERSON: &str = "is|was|has|had|does|did|says|said|told|thinks|thought|likes|wants|knows|needs|seems|looks|went|got|made|gave|came|left|\
    can|could|will|would|should|might|must|may|are|were|have|isn't|wasn't|doesn't|didn't|hasn't|can't|won't|and|or|just|already|also|always|never|\
    really|still|here|from|of|in|who|too|probably|took|wrote|broke|won|lost";
/// Before a name, they make it an object.
const TAKE_OBJECTS: &str = "to|for|with|from|about|of|at|on|in|by|like|than|as|and|or|not|is|was|am|it's|its|that's|i'm|im|be|the|a|an|my|your|his|her|our|\
    their|this|no|some|ask|asked|tell|told|see|seen|saw|meet|met|call|called|named|know|love|loves|find|help|helped|hear|heard|thank|invite|want|\
    need|mean|miss|remember|get|got|bring|wake|where's|who's|friend|brother|sister|robot|i|we|they|he|she|if|when|that's";
/// Words that end a sentence and take no name as their object.
const SENTENCE_ENDS: &str = "think|me|us|there|here|today|tonight|now|it|that|please|okay|ok|ready|too|say|doing|again|up|yourself|agree|right|something|anything|joke|song|story|day|time|idea";

pub(super) fn read(group: &Group) -> Reading {
    let sentence_before = group.before().rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
    let before = tokens(sentence_before);
    let after = tokens(sentence_from(group.after()));
    let phrase_before = format!(" {}", before.join(" "));
    let follows = |list| before_any(&phrase_before, list).is_some_and(|rest| rest.ends_with(' '));
    let rest = group.after().trim_start();
    if let Some(owned) = group.after().strip_prefix("'s") {
        let is_their_turn = owned.starts_with(" turn") && !before.contains(&"was");
        return if is_their_turn {
            (Stance::Asked, "the floor is handed to them")
        } else {
            (Stance::About, "it is a possessive")
        };
    }
    let is_joined =
        group.after().starts_with(['-', '.', '/', '\'']) && Script::starting(&group.after()[1..]) == Script::Latin;
    let is_set_off = Script::starting(rest) == Script::Gap && !rest.starts_with(['(', '"', '&', '=']);
    if is_joined || group.before().ends_with(['/', '-', '#', '@']) {
        return (Stance::About, "it is part of a longer word");
    }
    if follows(HANDOVERS) && !group.is_everyone() && (is_set_off || !is_common_word(group) || is_capitalised(group)) {
        return (Stance::Asked, "the floor is handed to them");
    }
    let opens = before.iter().all(|word| is_one_of(word, OPENERS));
    let is_subject =
        after.first().is_some_and(|word| is_one_of(word, THIRD_PERSON) || (word.ends_with("ed") && *word != "need"));
    let speaks_to_them = speaks_to_someone(&after, is_common_word(group));
    if follows(GREETINGS)
        && (is_set_off
            || speaks_to_them
            || !(is_subject || is_common_word(group))
            || after.first().is_some_and(|word| is_one_of(word, "for|that|that's|i|you|so")))
    {
        return (Stance::Called, "it follows a greeting or thanks");
    }
    if rest.starts_with(", and ") && !opens && is_common_word(group) && !is_capitalised(group) {
        return (Stance::About, "it is an item of a list");
    }
    let follows_a_comma = sentence_before.trim_end().ends_with([',', ':', ';', '-', '—']);
    match (opens, is_set_off) {
        (true, true) if is_described(rest) => (Stance::About, "it is described, or listed"),
        (true, true) => (Stance::Called, "it opens the sentence and stands apart"),
        (true, false) if speaks_to_them => (Stance::Called, "it opens a question or a request"),
        (true, false)
            if !is_subject
                && !is_common_word(group)
                && !group.is_everyone()
                && after.first().is_some_and(|word| !word.ends_with('s')) =>
        {
            (Stance::Subject, "it opens the sentence, and is not its subject")
        }
        (false, true) if follows_a_comma && !is_introduced(&before) && !is_described(rest) => {
            (Stance::Called, "commas set it apart")
        }
        (false, false) if follows_a_comma && speaks_to_them => (Stance::Called, "it opens a question or a request"),
        (false, true) if ends_a_question(group, &before) => (Stance::Called, "it ends a question or a request"),
        (false, _)
            if group.is_everyone()
                && follows("how is|how's|is|does|can|has|did")
                && asks(&format!("{sentence_before}{}", group.after()))
                && group.name().starts_with("every") =>
        {
            (Stance::Asked, "everyone is asked")
        }
        _ => (Stance::About, "it is part of the sentence"),
    }
}

fn tokens(text: &str) -> Vec<&str> {
    text.split(|c| Script::of(c) == Script::Gap && c != '\'').filter(|word| !word.is_empty()).collect()
}

fn is_common_word(group: &Group) -> bool {
    group.mentions.len() == 1 && is_one_of(group.name(), COMMON_WORDS)
}

fn is_capitalised(group: &Group) -> bool {
    group.spelt_name().starts_with(char::is_uppercase)
}

/// Whether the words after a name start something said to its bearer. "Will you" and "hope you" do not.
fn speaks_to_someone(after: &[&str], is_common_word: bool) -> bool {
    match after {
        [first, second, ..]
            if is_one_of(first, AUXILIARIES) && is_one_of(second, "you|u|i|we|it|there|your|that|this") =>
        {
            !is_one_of(first, "is|was|has|does|did") || !is_one_of(second, "your|there|that|this|it") || after.len() > 3
        }
        [first, ..] if is_one_of(first, QUESTION_WORDS) => {
            *first != "who" || after.len() > 1 && is_one_of(after[1], "are|is|do")
        }
        [first, ..] if is_one_of(first, COMMANDS) => {
            !(is_common_word
                && is_one_of(first, "be|get|make|take|go|keep|run|help|start|let")
                && after.len() > 1
                && !is_one_of(after[1], "me|us|ahead|quiet|ready"))
        }
        [first, second, ..]
            if is_one_of(
                &format!("{first} {second}"),
                "your turn|you're up|thank you|over to|good morning|good job|well done",
            ) =>
        {
            true
        }
        [first, ..] => {
            is_one_of(first, "thanks|hello|hi")
                || (!is_common_word && is_one_of(first, "you|your|you're|i|i'm|it's|that's|we"))
        }
        [] => false,
    }
}

/// As in "Max, my brother, is late" and "Rose, lily and tulip".
fn is_described(rest: &str) -> bool {
    let Some((aside, more)) =
        rest.strip_prefix(',').map(|rest| sentence_from(rest).split_once(',').unwrap_or((rest, "")))
    else {
        return false;
    };
    let aside = tokens(aside);
    let more = tokens(more);
    let goes_on_about_them =
        more.first().is_some_and(|word| is_one_of(word, THIRD_PERSON) || word.ends_with('s') || word.ends_with("ed"));
    let is_an_aside = aside.first().is_some_and(|word| is_one_of(word, "who|my|our|the|a|an|which|whose|however"));
    let is_said = |word: &str| {
        [COMMANDS, OPENERS, GREETINGS, SECOND_PERSON, "yes|no|sure|yeah"].iter().any(|list| is_one_of(word, list))
    };
    let is_a_list = matches!(aside[..], [item, "and" | "or", ..] if !is_said(item));
    is_a_list || (is_an_aside && goes_on_about_them && !more.iter().take(2).any(|word| is_one_of(word, SECOND_PERSON)))
}

/// As in "This is my friend, Max".
fn is_introduced(before: &[&str]) -> bool {
    let is_a_relation = |word: &&str| {
        is_one_of(
            word,
            "friend|brother|sister|robot|dog|cat|colleague|neighbour|neighbor|son|daughter|guest|partner|month|flower|name",
        )
    };
    before.last().is_some_and(is_a_relation)
        && before.iter().rev().take(4).any(|word| is_one_of(word, "my|our|his|her|their"))
}

/// As in "what do you think max", but not "have you seen max".
fn ends_a_question(group: &Group, before: &[&str]) -> bool {
    let (Some(first), Some(last)) = (before.iter().find(|word| !is_one_of(word, OPENERS)), before.last()) else {
        return false;
    };
    let is_a_question = before.len() > 3 && (is_one_of(first, AUXILIARIES) || is_one_of(first, QUESTION_WORDS));
    let is_to_someone = (is_a_question && !is_common_word(group))
        || before.iter().any(|word| is_one_of(word, SECOND_PERSON))
        || words(COMMANDS).any(|command| command == *first);
    let is_about_an_activity = last.ends_with("ing") && is_one_of(first, QUESTION_WORDS);
    let can_end_there = is_about_an_activity
        || is_one_of(last, SENTENCE_ENDS)
        || !(is_common_word(group) || group.is_everyone() || is_one_of(last, TAKE_OBJECTS));
    is_to_someone && can_end_there && group.name() != "all"
}
