//! Finding where names stand in a line.

use std::ops::Range;

use super::{
    Folded, after_any, before_any,
    fold::{Script, joins_latin},
    starts_with_any, words,
};

const HONORIFICS: &str = "ちゃん|ちゃーん|ちゃま|くん|くーん|君|さん|さーん|さま|様|たん|氏|先生|せんせい|先輩|せんぱい|殿|博士|\
    -chan|-kun|-san|-sama|-sensei";
/// Words that only start like an honorific.
const NOT_HONORIFICS: &str =
    "たんじょう|たんぽぽ|さんぽ|さんま|さんきゅ|様子|氏名|くんれん|ちゃんぽん|ちゃんす|ちゃんねる";
/// Words for the whole company, which are read as a name is.
const EVERYONE: &str = "みんな|みな|皆|全員|everyone|everybody|guys|folks|all|y'all";
/// Words that end like a name with an honorific.
const NOT_NAMES: &str =
    "たくさん|おくさん|かあさん|とうさん|ねえさん|にいさん|ばあさん|じいさん|おじさん|おばさん|かんたん";
const WORD_ENDS: &str = "はもがをにでとのねよからてしなあえどばやんすたいうっだわぇぁるりずくみまぞれけめ";
const JOINERS: &str = "と|や|も|、|,|・|&|/|+|and|or|それから|それと|そして|あと|@| ";

/// Someone who can be addressed.
#[derive(Debug, Clone)]
pub struct Named {
    /// The name, and any aliases.
    pub names: Vec<String>,
}

/// One name in the text, with its honorific.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    /// Those who bear the name. Empty for "everyone".
    pub(super) bearers: Vec<usize>,
    pub(super) name: Range<usize>,
    pub(super) end: usize,
    pub(super) has_honorific: bool,
}

/// Names in a row, such as "A and B", which are addressed together or not at all.
pub(super) struct Group<'a> {
    pub(super) mentions: &'a [Mention],
    line: &'a Folded,
}

/// How surely a group is spoken to, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stance {
    About,
    /// The subject of a remark, which is for them unless the line calls someone else.
    Subject,
    /// Asked something or handed the floor, in the third person.
    Asked,
    Called,
    At,
}

/// A stance, and the reason in words.
pub(super) type Reading = (Stance, &'static str);

/// Of names that overlap, the longest is meant.
pub(super) fn find(line: &Folded, members: &[Named]) -> Vec<Mention> {
    let everyone = words(EVERYONE).map(|word| (None, Folded::new(word)));
    let names = members
        .iter()
        .enumerate()
        .flat_map(|(index, member)| member.names.iter().map(move |name| (Some(index), Folded::new(name.trim()))));
    let mut found: Vec<(Mention, bool)> = Vec::new();
    for (bearer, name) in names.chain(everyone) {
        // A name that ends in an honorific may be used with another, or with none.
        let stem = before_any(&name.text, HONORIFICS).filter(|stem| stem.chars().count() >= 2).unwrap_or(&name.text);
        for place in line.places_of(stem) {
            let is_exact = line.spelt[place.start..].starts_with(&name.spelt);
            if let Some(mention) = mention_at(line, place, bearer) {
                found.push((mention, is_exact));
            }
        }
    }
    found.sort_by_key(|(mention, is_exact)| {
        (mention.name.start, std::cmp::Reverse((mention.end, mention.name.end, !mention.bearers.is_empty(), *is_exact)))
    });
    let mut kept: Vec<(Mention, bool)> = Vec::new();
    for (mention, is_exact) in found {
        match kept.last_mut() {
            Some((last, last_is_exact)) if last.name == mention.name && *last_is_exact == is_exact => {
                last.bearers
                    .extend(mention.bearers.iter().filter(|new| !last.bearers.contains(new)).collect::<Vec<_>>());
            }
            Some((last, _)) if mention.name.start < last.end => {}
            _ => kept.push((mention, is_exact)),
        }
    }
    kept.into_iter().map(|(mention, _)| mention).collect()
}

pub(super) fn groups<'a>(line: &'a Folded, mentions: &'a [Mention]) -> impl Iterator<Item = Group<'a>> {
    let are_joined = |one: &Mention, next: &Mention| {
        let mut between = &line.text[one.end..next.name.start];
        while let Some(rest) = after_any(between, JOINERS) {
            between = rest;
        }
        between.is_empty()
    };
    mentions.chunk_by(are_joined).map(move |mentions| Group { mentions, line })
}

fn mention_at(line: &Folded, name: Range<usize>, bearer: Option<usize>) -> Option<Mention> {
    let rest = &line.text[name.end..];
    let after_honorific = if starts_with_any(rest, NOT_HONORIFICS) { None } else { after_any(rest, HONORIFICS) };
    let end = line.text.len() - after_honorific.unwrap_or(rest).len();
    let has_honorific = after_honorific.is_some();
    let before = &line.spelt[..name.start];
    let spelt = &line.spelt[name.clone()];
    let script = Script::starting(spelt);
    let is_inside_a_word = match script {
        _ if Script::ending(before) != script || before.ends_with('ー') => false,
        Script::Kanji => !has_honorific || spelt.chars().count() == 1,
        // Hiragana has no edges. A short name is often the end of another word, unless a word can end before it.
        Script::Hiragana => spelt.chars().count() < 3 && !before.ends_with(|c| WORD_ENDS.contains(c)),
        Script::Gap => false,
        Script::Katakana | Script::Latin => true,
    };
    let is_a_name = !is_inside_a_word
        && !joins_latin(&line.text[..end], &line.text[end..])
        && before_any(&line.text[..end], NOT_NAMES).is_none();
    is_a_name.then(|| Mention { bearers: bearer.into_iter().collect(), name, end, has_honorific })
}

impl<'a> Group<'a> {
    pub(super) fn part(&self, range: Range<usize>) -> Self {
        Self { mentions: &self.mentions[range], line: self.line }
    }

    pub(super) fn before(&self) -> &'a str {
        &self.line.text[..self.mentions[0].name.start]
    }

    pub(super) fn after(&self) -> &'a str {
        &self.line.text[self.last().end..]
    }

    /// The last name, folded, without its honorific.
    pub(super) fn name(&self) -> &'a str {
        &self.line.text[self.last().name.clone()]
    }

    pub(super) fn spelt_name(&self) -> &'a str {
        &self.line.spelt[self.last().name.clone()]
    }

    pub(super) fn spelt_after(&self) -> &'a str {
        &self.line.spelt[self.last().end..]
    }

    pub(super) fn spelt(&self) -> &'a str {
        &self.line.spelt[self.mentions[0].name.start..self.last().end]
    }

    pub(super) fn has_honorific(&self) -> bool {
        self.mentions.iter().any(|mention| mention.has_honorific)
    }

    pub(super) fn is_everyone(&self) -> bool {
        self.last().bearers.is_empty()
    }

    fn last(&self) -> &'a Mention {
        self.mentions.last().expect("a group is never empty")
    }
}
