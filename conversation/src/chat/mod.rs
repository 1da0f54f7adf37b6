//! People's `!sc` commands. Every venue reads them, but only the home answers, so that the room gets one answer.

mod answers;
mod parse;

use std::collections::VecDeque;

use stackchan_protocol::{Act, ConversationEvent, EventId, Language, ParticipantId, ParticipantRef, ToRoom};

use self::parse::Verb;
use crate::{Control, Conversation, Millis, Refusal, language::Folded, roster::Member, step::Step};

const REPLY_WINDOW: Millis = 60_000;
/// Within that window, to people who are no moderators.
const MOST_REPLIES: usize = 30;
/// Under a rate limit each reply takes the place of a line.
const MOST_PACED_REPLIES: usize = 4;
const HONORIFICS: [&str; 6] = ["ちゃん", "さん", "くん", "君", "様", "-chan"];

pub(crate) struct Typed {
    pub(crate) by: ParticipantRef,
    pub(crate) is_moderator: bool,
    /// A moderator, or one whom this venue's operator trusts as much.
    pub(crate) may_steer: bool,
    pub(crate) text: String,
    /// Whom the message mentions or replies to.
    pub(crate) mentioned: Vec<ParticipantId>,
    pub(crate) event_id: Option<EventId>,
}

/// When the last replies were sent.
#[derive(Debug, Default)]
pub(crate) struct Replies(VecDeque<Millis>);

/// The reply, if the talk's own notices do not already say what has happened.
type Outcome = Result<Option<String>, Refusal>;

impl Conversation {
    pub(crate) fn obey_person(&mut self, step: &mut Step, typed: &Typed) {
        let language = match Language::of(&typed.text) {
            Language::Ja if self.charter.language.is_none() => Language::Ja,
            _ => self.language(),
        };
        let is_home = self.venues.is_home();
        let outcome = match parse::split(&typed.text) {
            None => Ok(Some(answers::unknown_command(language).to_owned())),
            Some((Verb::Ask, rest)) => self.ask(step, typed, rest, language),
            Some((Verb::Host, rest)) if typed.is_moderator => self.hand_over(step, rest, language),
            Some(_) if !is_home => return,
            Some((verb, rest)) => self.carry_out(step, typed, verb, rest, language),
        };
        let reply = outcome.unwrap_or_else(|why| Some(answers::refusal(language, &why)));
        if let Some(reply) = reply.filter(|_| is_home && (typed.may_steer || self.may_reply(step.now))) {
            self.commit_reply(step, &reply);
        }
    }

    /// Of old commands only a move of the host still counts, since the other venues have followed it.
    pub(crate) fn obey_person_late(&mut self, step: &mut Step, typed: &Typed) {
        if let Some((Verb::Host, name)) = parse::split(&typed.text).filter(|_| typed.is_moderator) {
            let _ = self.hand_over(step, name, self.language());
            self.venues.asked_to_host_at = None;
        }
    }

    /// A notice for the people in the room. The agents have no use for it.
    pub(crate) fn commit_reply(&mut self, step: &mut Step, text: &str) {
        let mut event = self.new_event(self.host_ref(), Act::HostPrompt, text.into());
        (event.notice, event.age_ms) = (true, Some(0));
        self.publish(step, ToRoom::Event { event: Box::new(event.clone()), mentions: Vec::new() });
        self.record(step, &event, None);
    }

    fn carry_out(&mut self, step: &mut Step, typed: &Typed, verb: Verb, rest: &str, language: Language) -> Outcome {
        let reply = match verb {
            Verb::Help => answers::help(language).to_owned(),
            Verb::Who => self.answer_who(language),
            Verb::Status => self.answer_status(step.now, language),
            Verb::Why => self.answer_why(language),
            Verb::Requests => self.answer_requests(step.now, language),
            // All venues must agree on a move of the host, so it takes power that all can see.
            _ if verb == Verb::Host || (!typed.may_steer && !matches!(verb, Verb::Move(_))) => {
                answers::moderators_only(language).to_owned()
            }
            _ => return self.steer_by_chat(step, typed, verb, rest, language),
        };
        Ok(Some(reply))
    }

    fn steer_by_chat(&mut self, step: &mut Step, typed: &Typed, verb: Verb, rest: &str, language: Language) -> Outcome {
        let named = self.member_meant(rest, &typed.mentioned).filter(|(_, rest)| parse::bare(rest).is_empty());
        // A yes must not go to whoever has copied a name, so it takes the name as it is shown, or a mention.
        let is_exact = |(member, _): &(&Member, &str)| {
            typed.mentioned.contains(&member.id)
                || parse::after(rest, &Folded::new(member.name()).into_text()).is_some()
        };
        let named = named.filter(|named| verb != Verb::Allow || is_exact(named));
        let (agent, name) = named.map_or_else(
            || (parse::bare(rest).to_owned(), String::new()),
            |(member, _)| (member.id.to_string(), member.name().to_owned()),
        );
        let Some(control) = parse::control(verb, rest, agent) else { return Ok(Some(answers::usage(language, verb))) };
        let reply = answers::done(language, &control, &name);
        match control {
            Control::MoveRequest { .. } if self.has_ended() => return Err(Refusal::Ended),
            Control::MoveRequest { request, action, text } => {
                self.move_as_person(step, typed.by.clone(), typed.may_steer, request, action, text)?;
            }
            control => self.obey(step, control)?,
        }
        Ok(reply)
    }

    /// At every venue it is a person's line to that agent. The home also gives it a request's number.
    fn ask(&mut self, step: &mut Step, typed: &Typed, rest: &str, language: Language) -> Outcome {
        if self.has_ended() {
            return Err(Refusal::Ended);
        }
        let asked = self.member_meant(rest, &typed.mentioned).filter(|(_, words)| !parse::bare(words).is_empty());
        let Some(((member, words), id)) = asked.zip(typed.event_id.clone()) else {
            return Ok(Some(answers::usage(language, Verb::Ask)));
        };
        let mut line = ConversationEvent::new(self.id().clone(), id, typed.by.clone(), Act::Inform, words.into());
        (line.targets, line.age_ms) = (vec![member.to_ref()], Some(0));
        self.hear_event(step, &line, None);
        if !self.venues.is_home() || !(typed.may_steer || self.may_reply(step.now)) {
            return Ok(None);
        }
        let id = self.open_as_person(step, &line)?;
        let asked = &line.targets[0];
        let is_there = self.roster.get(&asked.id).is_some_and(|member| self.can_take_turn(member));
        let caveat = (!is_there).then(|| answers::refusal(language, &Refusal::Unavailable(asked.name.clone())));
        Ok(Some([answers::asked(language, &id, &asked.name)].into_iter().chain(caveat).collect::<Vec<_>>().join("\n")))
    }

    fn hand_over(&mut self, step: &mut Step, name: &str, language: Language) -> Outcome {
        let folded = |name: &str| Folded::new(parse::bare(name)).into_text();
        let is_meant = |host: &ParticipantId, known: &str| folded(known) == folded(name) || host.as_str() == name;
        let meant: Vec<_> = self.pace.venues.iter().filter(|venue| is_meant(&venue.host, &venue.name)).collect();
        let [venue] = meant[..] else { return Ok(Some(self.answer_which_venue(language, meant.len() > 1))) };
        self.move_host(step, venue.host.clone());
        Ok(None)
    }

    /// The agent whose name `text` starts with, or else the one mentioned, and the words after the name.
    fn member_meant<'a>(&self, text: &'a str, mentioned: &[ParticipantId]) -> Option<(&Member, &'a str)> {
        let start = text.trim_start_matches(|c: char| parse::bare(&c.to_string()).is_empty());
        let after_name = |member: &Member| {
            let mut names = self.names_of(member).names;
            let venue = self.venue_name(member.venue_host().unwrap_or(&ParticipantId::host()));
            names.push(format!("{} ({venue})", member.card.display_name));
            names.push(member.name().to_owned());
            let rests = names.iter().filter_map(|name| parse::after(start, &Folded::new(name).into_text()));
            rests.min_by_key(|rest| rest.len())
        };
        let named = self.roster.iter().filter_map(|member| Some((member, after_name(member)?)));
        let Some((member, rest)) = named.min_by_key(|(member, rest)| (rest.len(), !mentioned.contains(&member.id)))
        else {
            return Some((mentioned.iter().find_map(|id| self.roster.get(id))?, text));
        };
        let rest = HONORIFICS.iter().find_map(|honorific| parse::after(rest, honorific)).unwrap_or(rest);
        let rest =
            rest.strip_prefix(['に', 'へ']).filter(|rest| !rest.starts_with(['ゃ', 'ゅ', 'ょ', 'ん'])).unwrap_or(rest);
        Some((member, rest.trim_start_matches(|c: char| c.is_whitespace() || ":：,、\"”」".contains(c))))
    }

    pub(crate) fn may_reply(&mut self, now: Millis) -> bool {
        let most = if self.pace.of(&ParticipantId::host()) > 0 { MOST_PACED_REPLIES } else { MOST_REPLIES };
        let sent = &mut self.replies.0;
        sent.retain(|at| at + REPLY_WINDOW > now);
        let has_room = sent.len() < most;
        sent.extend(has_room.then_some(now));
        has_room
    }
}
