//! People's `!sc` commands. Every venue reads them, but only the home answers, so that the room gets one answer.

use stackchan_protocol::{
    Act, ConversationEvent, EventId, Language, ParticipantId, ParticipantRef, RequestId, Text, text,
};

use super::{
    answers,
    table::{AGAIN, AGENT, Does, Query, REASON, REQUEST, TOPIC},
    typing::{FULL_STOPS, after, bare, first_word, unquoted},
};
use crate::{
    Actor, Command, Control, Given, Millis, Objection, Refusal, language::Folded, roster::member::Member, scene::Scene,
    status::Overview,
};
const HONORIFICS: [&str; 6] = ["ちゃん", "さん", "くん", "君", "様", "-chan"];

pub(crate) struct Typed {
    pub(crate) by: ParticipantRef,
    pub(crate) actor: Actor,
    pub(crate) text: String,
    /// Whom the message mentions or replies to.
    pub(crate) mentioned: Vec<ParticipantId>,
    pub(crate) event_id: Option<EventId>,
}

/// What a command asks of this venue.
pub(crate) enum Wish {
    /// It is for the home alone.
    Nothing,
    Reply(Text),
    /// A reply that quotes lines.
    Summary(Text),
    /// At every venue it is a person's line to that agent. The home also gives it a request's number.
    Ask(Box<ConversationEvent>),
    MoveHost(ParticipantId),
    /// With the reply, unless the talk's own notices say what has happened.
    Steer(Control, Option<Text>),
}

impl Control {
    /// Reads a command that steers the talk, as it is typed after `!sc`.
    pub fn from_chat(text: &str) -> Result<Self, Refusal> {
        let control = split(text).and_then(|(command, rest)| control_of(command, rest, bare(rest)).ok());
        control.ok_or_else(|| {
            let steers = |command: &&Command| command.allows(Actor::Operator) && command.help().is_some();
            let forms: Vec<_> =
                Command::all_for(Actor::Moderator).filter(steers).map(|it| it.form().in_english()).collect();
            Refusal::Invalid(text!("command-list", forms = forms.join(", ")).in_english())
        })
    }
}

impl Typed {
    pub(crate) fn language(&self, scene: &Scene) -> Language {
        let asks_for_help = split(&self.text).is_some_and(|(command, _)| command.name() == "help");
        if Language::of(&self.text) == Language::Ja && (scene.charter().language.is_none() || asks_for_help) {
            Language::Ja
        } else {
            scene.language()
        }
    }

    pub(crate) fn wish(&self, overview: &Overview, now: Millis) -> Wish {
        let scene = overview.scene;
        let Some((command, rest)) = split(&self.text) else {
            return Wish::Reply(text!("answer-unknown"));
        };
        match command.does() {
            _ if !command.allows(self.actor) => Wish::Reply(text!("answer-moderators-only")),
            Does::Ask if overview.host.course.has_ended() => Wish::Reply(refusal(&Objection::Ended)),
            Does::Ask => {
                self.line(scene, rest).map_or_else(|| Wish::Reply(command.usage()), |line| Wish::Ask(Box::new(line)))
            }
            Does::MoveHost => hand_over(scene, rest, self.language(scene)),
            _ if !scene.venues.is_home() => Wish::Nothing,
            Does::Answer(query) => {
                let answer = Text::verbatim(answers::answer(overview, query, now, self.language(scene)));
                if matches!(query, Query::Summary) { Wish::Summary(answer) } else { Wish::Reply(answer) }
            }
            Does::Move(_) if rest.is_empty() => {
                Wish::Reply(text!("answer-which-request", form = command.form_in(self.language(scene))))
            }
            Does::Steer(_) | Does::Move(_) => self.steering(scene, command, rest).unwrap_or_else(Wish::Reply),
        }
    }

    fn line(&self, scene: &Scene, rest: &str) -> Option<ConversationEvent> {
        let (member, words) =
            member_meant(scene, rest, &self.mentioned).filter(|(_, words)| !bare(words).is_empty())?;
        let mut line = ConversationEvent::new(
            scene.id().clone(),
            self.event_id.clone()?,
            self.by.clone(),
            Act::Inform,
            words.into(),
        );
        line.targets = vec![member.to_ref()];
        line.age_ms = Some(0);
        Some(line)
    }

    fn steering(&self, scene: &Scene, command: &Command, rest: &str) -> Result<Wish, Text> {
        let named = member_meant(scene, rest, &self.mentioned)
            .filter(|(_, rest)| bare(rest).is_empty())
            .map(|(member, _)| member);
        // A yes must not go to whoever has copied a name, so it takes the name as it is shown, or a mention.
        let is_exact = |member: &Member| {
            self.mentioned.contains(&member.id) || after(rest, &Folded::new(member.name()).into_text()).is_some()
        };
        let named = named.filter(|member| command.name() != "allow" || is_exact(member));
        let control = control_of(command, rest, named.map_or(bare(rest), |member| member.id.as_str()))?;
        // A public request's own thread says so.
        if let Control::MoveRequest { request, .. } = &control
            && scene.requests.standing(request).is_some_and(|standing| !standing.opening.private)
        {
            return Ok(Wish::Steer(control, None));
        }
        let reply = command.caveat().or_else(|| answers::done(&control, named.map_or("", Member::name)));
        Ok(Wish::Steer(control, reply))
    }
}

/// What the request's card does not say.
pub(crate) fn asked(scene: &Scene, id: &RequestId, asked: &ParticipantRef) -> Option<Text> {
    if scene.roster.get(&asked.id).is_some_and(|member| scene.can_take_turn(member)) {
        return None;
    }
    let name = &asked.name;
    let numbered = text!("answer-asked", name, id);
    Some(text!("answer-with-caveat", numbered, caveat = text!("refusal-unavailable", name)))
}

pub(crate) fn refusal(why: &Objection) -> Text {
    match why {
        Objection::Ended => text!("host-unheard-ended"),
        Objection::UnknownParticipant(name) => text!("answer-no-such-robot", name),
        Objection::Unavailable(_) => why.text(),
        Objection::NotHome | Objection::Invalid(_) => text!("answer-not-done", why = why.text()),
    }
}

/// The command, and what follows it as it was typed.
fn split(text: &str) -> Option<(&'static Command, &str)> {
    let text = text.trim();
    if text.trim_matches(FULL_STOPS).is_empty() {
        return starting("help");
    }
    // Japanese puts the verb last, as in みどりをミュート.
    let ending = || {
        let (object, verb) = text.trim_end_matches(FULL_STOPS).rsplit_once('を')?;
        starting(verb).filter(|(_, rest)| ["", "して"].contains(rest)).map(|(command, _)| (command, object))
    };
    let (command, rest) = starting(text).or_else(ending)?;
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ':' | '：' | '、' | ','));
    Some((command, if rest.trim_matches(FULL_STOPS).is_empty() { "" } else { rest }))
}

/// Japanese words need no space after them, so the longest name counts.
fn starting(text: &str) -> Option<(&'static Command, &str)> {
    let names = Command::all_for(Actor::Moderator).flat_map(|command| command.names().map(move |name| (command, name)));
    names
        .filter_map(|(command, name)| Some((command, after(text, &Folded::new(name).into_text())?)))
        .min_by_key(|(_, rest)| rest.len())
}

fn control_of(command: &Command, rest: &str, agent: &str) -> Result<Control, Text> {
    let mut given = Given::default();
    if command.takes(AGENT) && !agent.is_empty() {
        given.add(AGENT, agent);
    } else if command.takes(TOPIC) && !rest.is_empty() {
        given.add(TOPIC, unquoted(rest));
    } else if command.takes(AGAIN) && after(bare(rest), AGAIN.name) == Some("") {
        given.add(AGAIN, "");
    } else if command.takes(REQUEST) {
        let (number, reason) = first_word(rest);
        given.add(REQUEST, bare(number));
        given.add(REASON, reason);
    } else if !rest.is_empty() {
        return Err(command.usage());
    }
    command.control(&given)
}

fn hand_over(scene: &Scene, name: &str, language: Language) -> Wish {
    let folded = |name: &str| Folded::new(bare(name)).into_text();
    let is_meant = |host: &ParticipantId, known: &str| folded(known) == folded(name) || host.as_str() == name;
    let meant: Vec<_> = scene.pace.venues().iter().filter(|venue| is_meant(&venue.host, &venue.name)).collect();
    match meant[..] {
        [venue] => Wish::MoveHost(venue.host.clone()),
        _ => Wish::Reply(Text::verbatim(answers::which_venue(scene, language, meant.len() > 1))),
    }
}

/// The agent whose name `text` starts with, or else the one mentioned, and the words after the name.
fn member_meant<'s, 'a>(scene: &'s Scene, text: &'a str, mentioned: &[ParticipantId]) -> Option<(&'s Member, &'a str)> {
    let start = text.trim_start_matches(|c: char| bare(&c.to_string()).is_empty());
    let after_name = |member: &Member| {
        let mut names = scene.names_of(member).names;
        let venue = scene.venue_name(member.venue_host().unwrap_or(&ParticipantId::host()));
        names.push(format!("{} ({venue})", member.card.display_name));
        names.push(member.name().to_owned());
        let rests = names.iter().filter_map(|name| after(start, &Folded::new(name).into_text()));
        rests.min_by_key(|rest| rest.len())
    };
    let named = scene.roster.iter().filter_map(|member| Some((member, after_name(member)?)));
    let Some((member, rest)) = named.min_by_key(|(member, rest)| (rest.len(), !mentioned.contains(&member.id))) else {
        return Some((mentioned.iter().find_map(|id| scene.roster.get(id))?, text));
    };
    let rest = HONORIFICS.iter().find_map(|honorific| after(rest, honorific)).unwrap_or(rest);
    let rest =
        rest.strip_prefix(['に', 'へ']).filter(|rest| !rest.starts_with(['ゃ', 'ゅ', 'ょ', 'ん'])).unwrap_or(rest);
    Some((member, rest.trim_start_matches(|c: char| c.is_whitespace() || ":：,、\"”」".contains(c))))
}
