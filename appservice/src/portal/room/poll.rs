//! A moderator's poll on the next topic. When it is ended, its winner is given to the host as `!sc topic`.

use std::collections::BTreeMap;

use ruma::{
    MilliSecondsSinceUnixEpoch, OwnedUserId, UInt,
    events::poll::{PollResponseData, compile_unstable_poll_results, unstable_start::UnstablePollStartContentBlock},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stackchan_protocol::{FromRoom, Language, Text, text};
use stackchan_store::{Batch, Result, Table};

use super::{Fixtures, Room, meaning, notices};
use crate::mapping::RoomEvent;

/// Each is the type of an event, and the key of its content.
const START: &str = "org.matrix.msc3381.poll.start";
const RESPONSE: &str = "org.matrix.msc3381.poll.response";
const END: &str = "org.matrix.msc3381.poll.end";
/// A poll whose question has none of these is the room's own business.
const TOPIC_WORDS: [&str; 7] = ["topic", "talk about", "話題", "トピック", "テーマ", "お題", "について話"];
const MOST_VOTERS: usize = 1000;
const MOST_ANSWERS: usize = 20;

/// The one that is open. A newer one replaces it.
pub(super) struct TopicPoll {
    stored: Table<Poll>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Poll {
    event_id: String,
    starter: OwnedUserId,
    form: UnstablePollStartContentBlock,
    votes: BTreeMap<OwnedUserId, Vote>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Vote {
    event_id: String,
    answers: Vec<String>,
}

impl TopicPoll {
    pub(super) fn new(fixtures: &Fixtures) -> Self {
        Self { stored: Table::new(&fixtures.store, "topic-polls") }
    }

    /// Returns the command that sets the topic, if the event has ended the poll with a winner.
    pub(super) fn take(&self, room: &mut Room, batch: &mut Batch, event: &RoomEvent) -> Result<Option<FromRoom>> {
        if ![START, RESPONSE, END].contains(&event.kind.as_str()) && event.redacted_event().is_none() {
            return Ok(None);
        }
        let key = &room.fixtures.key.clone();
        if event.kind == START && event.edited_event().is_none() {
            if let Some(form) = form_in(&event.content)
                && room.state().is_moderator(&event.sender)
            {
                let words = text!("room-poll-open");
                tell(room, batch, &words, &form);
                let poll = Poll {
                    event_id: event.event_id.clone(),
                    starter: event.sender.clone(),
                    form,
                    votes: BTreeMap::new(),
                };
                self.stored.put(batch, key, &poll);
            }
            return Ok(None);
        }
        let Some(mut poll) = self.stored.get(key)? else { return Ok(None) };
        let is_about_it = event.related_by("m.reference") == Some(&poll.event_id);
        let may_end_it = event.sender == poll.starter || room.state().may_redact_others(&event.sender);
        if event.kind == END && is_about_it && may_end_it {
            self.stored.remove(batch, key);
            return Ok(poll.winner(room, batch).map(|topic| meaning::command(room, event, format!("topic {topic}"))));
        }
        if event.redacted_event() == Some(&poll.event_id) && room.state().may_redact(&event.sender, &poll.starter) {
            self.stored.remove(batch, key);
            batch.erase_what_goes();
            return Ok(None);
        }
        if event.kind == RESPONSE && is_about_it {
            poll.note_vote(event);
        } else if event.edited_event() == Some(&poll.event_id) && event.sender == poll.starter {
            poll.form = form_in(&event.content["m.new_content"]).unwrap_or(poll.form);
        } else if let Some(redacted) = event.redacted_event() {
            poll.votes
                .retain(|voter, vote| vote.event_id != redacted || !room.state().may_redact(&event.sender, voter));
        }
        self.stored.put(batch, key, &poll);
        Ok(None)
    }
}

impl Poll {
    fn note_vote(&mut self, event: &RoomEvent) {
        let chosen = event.content[RESPONSE]["answers"].as_array().into_iter().flatten().take(MOST_ANSWERS);
        let answers = self.form.answers.iter().map(|answer| &answer.id);
        let answers = chosen.filter_map(|id| answers.clone().find(|known| id == known.as_str())).cloned().collect();
        if self.votes.len() < MOST_VOTERS || self.votes.contains_key(&event.sender) {
            self.votes.insert(event.sender.clone(), Vote { event_id: event.event_id.clone(), answers });
        }
    }

    /// The room is told if there is none, or more than one.
    fn winner(&self, room: &mut Room, batch: &mut Batch) -> Option<&str> {
        // Only each voter's last vote is kept, so times decide nothing. One at time 0 would not be counted.
        let origin_server_ts = MilliSecondsSinceUnixEpoch(UInt::from(1u8));
        let votes = self.votes.iter().map(|(sender, vote)| PollResponseData {
            sender,
            origin_server_ts,
            selections: &vote.answers,
        });
        let results = compile_unstable_poll_results(&self.form, votes, None);
        let most = results.values().map(|voters| voters.len()).max().unwrap_or(0);
        if most == 0 {
            tell(room, batch, &text!("room-poll-no-votes"), &self.form);
            return None;
        }
        let mut winners = self.form.answers.iter().filter(|answer| results[answer.id.as_str()].len() == most);
        let first = winners.next()?;
        if winners.next().is_some() {
            tell(room, batch, &text!("room-poll-tie"), &self.form);
        }
        Some(&first.text)
    }
}

/// `None` unless it is a poll on the topic.
fn form_in(content: &Value) -> Option<UnstablePollStartContentBlock> {
    let form = UnstablePollStartContentBlock::deserialize(&content[START]).ok()?;
    let question = form.question.text.to_lowercase();
    TOPIC_WORDS.iter().any(|word| question.contains(word)).then_some(form)
}

fn tell(room: &mut Room, batch: &mut Batch, words: &Text, form: &UnstablePollStartContentBlock) {
    if notices::speaks_for_all(room) {
        notices::queue(
            room,
            batch,
            words.in_language(notices::language(room, Some(Language::of(&form.question.text)))),
        );
    }
}
