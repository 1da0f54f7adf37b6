//! Judges a run by the robots' own records, the venues' records and the room. It asks the product nothing else.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    time::Duration,
};

use serde_json::Value;
use tokio::time::Instant;

use crate::rig::Robot;

pub(crate) const RESUMES_WITHIN: Duration = Duration::from_secs(15);
/// A line may be 15 s old when it comes, and may then wait for two others.
const STALE: Duration = Duration::from_secs(20);
/// A `play` whose `cancel` comes on its heels makes no sound.
const SHORTEST_SOUND: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    NothingLost,
    NothingTwice,
    OneVoice,
    NothingStale,
    Resumes,
}

pub(crate) struct Witness {
    pub(crate) name: String,
    pub(crate) venue: usize,
    pub(crate) frames: Vec<(Instant, Value)>,
    /// How long each of its sounds lasts, unless it is cut.
    pub(crate) sounds_for: Duration,
}

#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) witnesses: Vec<Witness>,
    /// People's lines that were acknowledged, and when they were sent.
    pub(crate) said: Vec<(Instant, String)>,
    /// The text of each line, by where it is kept.
    pub(crate) records: Vec<(String, Vec<String>)>,
    /// When a venue had all that it needs to talk.
    pub(crate) able: Vec<(usize, Range<Instant>, String)>,
}

struct Sound<'a> {
    text: &'a str,
    time: Range<Instant>,
}

impl Witness {
    pub(crate) fn of(robot: &Robot, name: &str, venue: usize, sounds_for: Duration) -> Self {
        Self { name: name.to_owned(), venue, frames: robot.all_frames(), sounds_for }
    }

    fn of_type(&self, kind: &'static str) -> impl Iterator<Item = &(Instant, Value)> {
        self.frames.iter().filter(move |(_, frame)| frame["type"] == kind)
    }

    fn acknowledged(&self) -> impl Iterator<Item = (Instant, String)> {
        let text = |ack: &Value| format!("{}の{}番目のせりふ", self.name, &ack["eventId"].as_str().unwrap()[2..]);
        self.of_type("ack").map(move |(at, ack)| (*at, text(ack)))
    }

    fn told(&self) -> impl Iterator<Item = (Instant, &str)> {
        let lines = self.of_type("event").filter(|(_, frame)| frame["event"]["act"] == "inform");
        lines.filter_map(|(at, frame)| Some((*at, frame["event"]["content"].as_str()?)))
    }

    fn sounds(&self) -> Vec<Sound<'_>> {
        let plays = self.frames.iter().enumerate().filter(|(_, (_, frame))| frame["type"] == "play");
        let sounds = plays.map(|(place, (start, play))| {
            let cuts = |frame: &Value| {
                frame["type"] == "off" || (frame["type"] == "cancel" && frame["playId"] == play["playId"])
            };
            let mut meanwhile = self.frames[place..].iter().take_while(|(at, _)| *at < *start + self.sounds_for);
            let end = meanwhile.find(|(_, frame)| cuts(frame)).map_or(*start + self.sounds_for, |(at, _)| *at);
            Sound { text: play["text"].as_str().unwrap(), time: *start..end }
        });
        sounds.filter(|sound| sound.time.end - sound.time.start >= SHORTEST_SOUND).collect()
    }
}

impl Evidence {
    pub(crate) fn acknowledged(&self) -> BTreeSet<String> {
        let of_robots = self.witnesses.iter().flat_map(Witness::acknowledged);
        of_robots.chain(self.said.iter().cloned()).map(|(_, text)| text).collect()
    }

    pub(crate) fn lost(&self) -> Vec<String> {
        let acknowledged = self.acknowledged();
        let missing = |(place, lines): &(String, Vec<String>)| {
            let kept = BTreeSet::from_iter(lines.iter().cloned());
            Vec::from_iter(acknowledged.difference(&kept).map(|text| format!("{text} is not in {place}")))
        };
        self.records.iter().flat_map(missing).collect()
    }

    /// The longest silence of each stretch in which a venue could have talked.
    pub(crate) fn silences(&self) -> Vec<(Duration, String)> {
        let at_venues = self.sounds();
        let longest = |(venue, able, why): &(usize, Range<Instant>, String)| {
            let sounds = at_venues.get(venue).into_iter().flatten();
            let mut longest = Duration::ZERO;
            let mut silent_since = able.start;
            for sound in sounds.filter(|sound| sound.time.end > able.start && sound.time.start < able.end) {
                longest = longest.max(sound.time.start - silent_since);
                silent_since = sound.time.end;
            }
            (longest.max(able.end - silent_since), format!("venue {venue}, {why}"))
        };
        self.able.iter().map(longest).collect()
    }

    pub(crate) fn violations(&self) -> Vec<(Property, String)> {
        let silences = self.silences().into_iter().filter(|(silence, _)| *silence > RESUMES_WITHIN);
        let found = [
            (Property::NothingLost, self.lost()),
            (Property::NothingTwice, self.repeats()),
            (Property::OneVoice, self.overlaps()),
            (Property::NothingStale, self.stale()),
            (
                Property::Resumes,
                silences.map(|(silence, when)| format!("{silence:.1?} of silence at {when}")).collect(),
            ),
        ];
        found.into_iter().flat_map(|(property, all)| all.into_iter().map(move |one| (property, one))).collect()
    }

    /// By venue, in the order of their starts.
    fn sounds(&self) -> BTreeMap<usize, Vec<Sound<'_>>> {
        let mut sounds = BTreeMap::<_, Vec<_>>::new();
        self.witnesses.iter().for_each(|witness| sounds.entry(witness.venue).or_default().extend(witness.sounds()));
        sounds.values_mut().for_each(|sounds| sounds.sort_by_key(|sound| sound.time.start));
        sounds
    }

    fn repeats(&self) -> Vec<String> {
        let mut copies: Vec<(String, Vec<&str>)> = Vec::new();
        copies.extend(
            self.records.iter().map(|(place, lines)| (place.clone(), lines.iter().map(String::as_str).collect())),
        );
        copies.extend(
            self.witnesses.iter().map(|it| (format!("{}'s events", it.name), it.told().map(|told| told.1).collect())),
        );
        let heard = |(venue, sounds): (usize, Vec<Sound<'_>>)| {
            (format!("the sound at venue {venue}"), sounds.iter().map(|it| it.text.to_owned()).collect::<Vec<_>>())
        };
        let heard: Vec<_> = self.sounds().into_iter().map(heard).collect();
        copies.extend(heard.iter().map(|(place, texts)| (place.clone(), texts.iter().map(String::as_str).collect())));
        let twice = |(place, texts): (String, Vec<&str>)| {
            let mut seen = BTreeSet::new();
            Vec::from_iter(
                texts.into_iter().filter(|text| !seen.insert(*text)).map(|text| format!("{text} is twice in {place}")),
            )
        };
        copies.into_iter().flat_map(twice).collect()
    }

    fn overlaps(&self) -> Vec<String> {
        let sounds = self.sounds();
        let pairs = sounds.values().flat_map(|sounds| sounds.windows(2));
        let overlapping = pairs.filter(|pair| pair[1].time.start < pair[0].time.end);
        overlapping.map(|pair| format!("{} began during {}", pair[1].text, pair[0].text)).collect()
    }

    /// A line was released no later than anyone first knew of it.
    fn stale(&self) -> Vec<String> {
        let mut known = BTreeMap::<String, Instant>::new();
        let told = self.witnesses.iter().flat_map(Witness::told).map(|(at, text)| (at, text.to_owned()));
        for (at, text) in
            self.witnesses.iter().flat_map(Witness::acknowledged).chain(told).chain(self.said.iter().cloned())
        {
            known.entry(text).and_modify(|first| *first = at.min(*first)).or_insert(at);
        }
        let ages = self
            .sounds()
            .into_values()
            .flatten()
            .filter_map(|it| Some((it.time.start - *known.get(it.text)?, it.text)));
        ages.filter(|(age, _)| *age > STALE).map(|(age, text)| format!("{text} was spoken after {age:.1?}")).collect()
    }
}
