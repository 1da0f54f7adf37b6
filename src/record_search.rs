//! Which entries of a record someone is looking for.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use jiff::{Timestamp, civil, tz::TimeZone};
use stackchan_conversation::{Entry, fold};
use stackchan_gateway::api::Record;
use stackchan_protocol::{ConversationEvent, ParticipantRef};

use crate::words::words;

#[derive(Default, clap::Args)]
pub(crate) struct Search {
    #[arg(long, value_name = "WORDS", value_parser = parse_words)]
    text: Option<String>,
    #[arg(long, value_name = "NAME", value_parser = parse_words)]
    speaker: Option<String>,
    #[arg(long, value_name = "DAY", value_parser = parse_day, conflicts_with_all = ["since", "until"])]
    date: Option<Range<Timestamp>>,
    #[arg(long, value_name = "TIME", value_parser = parse_span)]
    since: Option<Range<Timestamp>>,
    #[arg(long, value_name = "TIME", value_parser = parse_span)]
    until: Option<Range<Timestamp>>,
}

impl Search {
    pub(crate) fn finds(&self, record: &Record) -> bool {
        let time = record.unix_ms as i64;
        let first = self.since.as_ref().or(self.date.as_ref());
        let last = self.until.as_ref().or(self.date.as_ref());
        let is_in_time = first.is_none_or(|span| span.start.as_millisecond() <= time)
            && last.is_none_or(|span| time < span.end.as_millisecond());
        match &record.entry {
            _ if !is_in_time => false,
            Entry::Event { event, .. } => self.has_the_words(event) && self.is_the_speaker(event.speaker()),
            Entry::Decision { decision } if self.text.is_none() && self.speaker.is_some() => {
                decision.selected_speaker.as_ref().is_some_and(|speaker| self.is_the_speaker(speaker))
            }
            _ => self.text.is_none() && self.speaker.is_none(),
        }
    }

    fn has_the_words(&self, event: &ConversationEvent) -> bool {
        let Some(words) = &self.text else { return true };
        fold(&event.text().map_or_else(|| event.content.to_string(), str::to_owned)).contains(words)
    }

    fn is_the_speaker(&self, speaker: &ParticipantRef) -> bool {
        let Some(name) = &self.speaker else { return true };
        fold(&speaker.name).contains(name) || fold(speaker.id.as_str()) == *name
    }
}

fn parse_words(typed: &str) -> Result<String> {
    let words = fold(typed.trim());
    ensure!(!words.is_empty(), words!("cli-search-empty"));
    Ok(words)
}

fn parse_day(typed: &str) -> Result<Range<Timestamp>> {
    let span = parse_span(typed)?;
    ensure!(!span.is_empty(), words!("cli-search-day-has-time"));
    Ok(span)
}

fn parse_span(typed: &str) -> Result<Range<Timestamp>> {
    span_in(typed, &TimeZone::system())
}

/// A day lasts until the next one begins, and a time is a moment.
fn span_in(typed: &str, zone: &TimeZone) -> Result<Range<Timestamp>> {
    let typed = fold(typed.trim()).replace(['/', '年', '月'], "-").replace('日', "");
    let hint = words!("cli-search-bad-time");
    ensure!(typed.find('-') == Some(4), hint);
    if let Ok(day) = civil::Date::strptime("%Y-%m-%d", &typed) {
        return Ok(zone.to_timestamp(day.into())?..zone.to_timestamp(day.tomorrow()?.into())?);
    }
    if let Ok(moment) = typed.parse::<Timestamp>() {
        return Ok(moment..moment);
    }
    let time = civil::DateTime::strptime("%Y-%m-%d %H:%M", &typed).or_else(|_| typed.parse());
    let moment = zone.to_timestamp(time.ok().context(hint)?)?;
    Ok(moment..moment)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_tokyo(typed: &str) -> Result<String> {
        let span = span_in(typed, &TimeZone::fixed(jiff::tz::offset(9)))?;
        Ok(format!("{} {}", span.start, span.end))
    }

    #[test]
    fn a_day_is_the_local_one_however_it_is_typed() {
        for typed in ["2026-05-03", "2026/5/3", " ２０２６－０５－０３　", "2026年5月3日"] {
            assert_eq!(in_tokyo(typed).unwrap(), "2026-05-02T15:00:00Z 2026-05-03T15:00:00Z", "{typed}");
        }
    }

    #[test]
    fn a_time_is_local_unless_it_names_its_zone_as_the_log_does() {
        for typed in ["2026-05-03 13:00", "2026/5/3 13:00", "2026-05-03T13:00:00", "2026-05-03T04:00:00Z"] {
            assert_eq!(in_tokyo(typed).unwrap(), "2026-05-03T04:00:00Z 2026-05-03T04:00:00Z", "{typed}");
        }
    }

    #[test]
    fn what_could_be_read_in_two_ways_is_refused() {
        for typed in ["03/05/2026", "5/3", "26-05-03", "2026-02-30", "yesterday", ""] {
            assert!(in_tokyo(typed).unwrap_err().to_string().contains("2026-05-31"), "{typed}");
        }
    }

    #[test]
    fn fuzz_typed_times() {
        let seeds = ["2026-05-03", "2026/5/3 13:00", "2026年5月3日", "9999-12-31", "2026-05-03T04:00:00Z"];
        crate::fuzz::with_text(&seeds, |text| in_tokyo(text).is_ok());
    }
}
