//! The one table of commands: their names, what they take, who may give them, and their help.

use std::collections::BTreeMap;

use stackchan_protocol::{GrantChange, Language, RequestId, RequestMove, Steer, Text, text};

use self::Actor::{Admin, Moderator, Operator, Person, Seat};
use crate::{Control, language::Folded};

/// A row of the table.
pub struct Command {
    name: &'static str,
    /// Other English names in a room.
    also: &'static [&'static str],
    /// The first is the one that help shows. Any width and either kana is understood.
    japanese: &'static [&'static str],
    /// How a seat gives it.
    steer: Option<Steer>,
    takes: &'static [Argument],
    who: &'static [Actor],
    does: Does,
    /// `None` for one that help leaves out.
    help: Option<fn() -> Text>,
    /// Said with its answer, where the same name means something else elsewhere.
    caveat: Option<fn() -> Text>,
}

/// Who gives a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Actor {
    /// Anyone in the room.
    Person,
    /// Someone in the room whom this venue's operator trusts as much as a moderator.
    Admin,
    /// A moderator of the room.
    Moderator,
    /// An agent in the seat that hosts, or in a moderator's.
    Seat,
    /// The venue's operator, by the API, the console or the command line.
    Operator,
}

/// Something that a command takes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Argument {
    /// What [`Given`] knows it by, and its flag on the command line.
    pub name: &'static str,
    /// How it is written.
    pub form: Form,
    /// What stands for it in help. `None` for one that help leaves out.
    pub placeholder: Option<fn() -> Text>,
}

/// How an argument is written on the command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// One value, which must be given.
    Value,
    /// One or more.
    Values,
    /// `--name VALUE`, at most once.
    Option,
    /// `--name VALUE`, any number of times.
    Options,
    /// `--name` alone.
    Switch,
}

/// The values of a command's arguments, as a surface has read them.
#[derive(Debug, Clone, Default)]
pub struct Given(BTreeMap<&'static str, Vec<String>>);

#[derive(Clone, Copy)]
pub(super) enum Does {
    Answer(Query),
    Ask,
    MoveHost,
    Steer(fn(&Given) -> Result<Control, Text>),
    /// Whether a person who is no moderator may make it depends on the request.
    Move(RequestMove),
}

#[derive(Clone, Copy)]
pub(super) enum Query {
    Help,
    Who,
    Status,
    Why,
    Requests,
    Summary,
}

const IN_ROOM: &[Actor] = &[Person, Admin, Moderator];
const PEOPLE: &[Actor] = &[Person, Admin, Moderator, Operator];
const TRUSTED_IN_ROOM: &[Actor] = &[Admin, Moderator];
const TRUSTED: &[Actor] = &[Admin, Moderator, Operator];
const STEERERS: &[Actor] = &[Admin, Moderator, Seat, Operator];
const OPERATOR: &[Actor] = &[Operator];

pub(super) const AGENT: Argument = value("agent", || text!("command-takes-name"));
pub(super) const TOPIC: Argument = value("topic", || text!("command-takes-text"));
pub(super) const REQUEST: Argument = value("request", || text!("command-takes-number"));
pub(super) const REASON: Argument = value("reason", || text!("command-takes-reason"));
pub(super) const AGAIN: Argument = Argument { name: "again", form: Form::Switch, placeholder: None };
const TEXT: Argument = value("text", || text!("command-takes-text"));
const VENUE: Argument = value("venue", || text!("command-takes-venue"));
const NOTE: Argument = Argument { name: REASON.name, form: Form::Option, placeholder: None };
const TO: Argument = Argument { name: "to", form: Form::Options, ..AGENT };
const NAME: Argument = Argument { name: "name", form: Form::Option, ..AGENT };
const CHANGES: Argument = Argument { form: Form::Values, ..value("changes", || Text::verbatim("KEY=VALUE")) };

const PLAIN: Command = Command {
    name: "",
    also: &[],
    japanese: &[],
    steer: None,
    takes: &[],
    who: &[],
    does: Does::Ask,
    help: None,
    caveat: None,
};

/// In the order of help.
static COMMANDS: &[Command] = &[
    Command {
        name: "help", japanese: &["ヘルプ", "使い方"], who: IN_ROOM, does: Does::Answer(Query::Help), ..PLAIN
    },
    Command {
        name: "who",
        japanese: &["参加者", "だれ", "誰"],
        who: IN_ROOM,
        does: Does::Answer(Query::Who),
        help: Some(|| text!("command-who")),
        ..PLAIN
    },
    Command {
        name: "status",
        japanese: &["状況", "じょうきょう", "状態"],
        who: IN_ROOM,
        does: Does::Answer(Query::Status),
        help: Some(|| text!("command-status")),
        ..PLAIN
    },
    Command {
        name: "why",
        japanese: &["理由", "なぜ"],
        who: IN_ROOM,
        does: Does::Answer(Query::Why),
        help: Some(|| text!("command-why")),
        ..PLAIN
    },
    Command {
        name: "summary",
        japanese: &["まとめ", "要約", "あらすじ"],
        who: IN_ROOM,
        does: Does::Answer(Query::Summary),
        help: Some(|| text!("command-summary")),
        ..PLAIN
    },
    Command {
        name: "ask",
        japanese: &["依頼", "いらい", "お願い", "おねがい"],
        takes: &[AGENT, TEXT],
        who: IN_ROOM,
        does: Does::Ask,
        help: Some(|| text!("command-ask")),
        ..PLAIN
    },
    Command {
        name: "requests",
        japanese: &["依頼一覧"],
        who: IN_ROOM,
        does: Does::Answer(Query::Requests),
        help: Some(|| text!("command-requests")),
        ..PLAIN
    },
    Command {
        name: "say",
        takes: &[TEXT, TO, NAME],
        who: OPERATOR,
        does: Does::Steer(say),
        help: Some(|| text!("command-say")),
        ..PLAIN
    },
    Command {
        name: "start",
        japanese: &["開始", "かいし", "再開", "さいかい"],
        takes: &[AGAIN],
        who: STEERERS,
        does: Does::Steer(|given| Ok(if given.has(AGAIN) { Control::Reopen } else { Control::Start })),
        help: Some(|| text!("command-start")),
        also: &["resume"],
        steer: Some(Steer::Start),
        ..PLAIN
    },
    Command {
        name: "pause",
        japanese: &["一時停止", "いちじていし"],
        who: STEERERS,
        does: Does::Steer(|_| Ok(Control::Pause)),
        help: Some(|| text!("command-pause")),
        steer: Some(Steer::Pause),
        ..PLAIN
    },
    Command {
        name: "stop",
        who: OPERATOR,
        does: Does::Steer(|_| Ok(Control::Stop)),
        help: Some(|| text!("command-stop")),
        caveat: Some(|| text!("command-stop-caveat")),
        ..PLAIN
    },
    Command {
        name: "stop",
        who: TRUSTED_IN_ROOM,
        does: Does::Steer(|_| Ok(Control::Pause)),
        caveat: Some(|| text!("command-stop-in-chat-caveat")),
        ..PLAIN
    },
    Command {
        name: "skip",
        who: OPERATOR,
        does: Does::Steer(|_| Ok(Control::Skip)),
        help: Some(|| text!("command-skip")),
        ..PLAIN
    },
    Command {
        name: "end",
        japanese: &["終了", "しゅうりょう"],
        who: STEERERS,
        does: Does::Steer(|_| Ok(Control::End)),
        help: Some(|| text!("command-end")),
        steer: Some(Steer::End),
        ..PLAIN
    },
    Command {
        name: "next",
        japanese: &["次", "次は", "つぎ"],
        takes: &[AGENT],
        who: STEERERS,
        does: Does::Steer(|given| Ok(Control::Next { agent: given.one(AGENT) })),
        help: Some(|| text!("command-next")),
        steer: Some(Steer::Next),
        ..PLAIN
    },
    Command {
        name: "topic",
        japanese: &["話題", "わだい", "トピック"],
        takes: &[TOPIC],
        who: TRUSTED,
        does: Does::Steer(|given| Ok(Control::Topic { topic: given.one(TOPIC) })),
        help: Some(|| text!("command-topic")),
        ..PLAIN
    },
    Command {
        name: "mute",
        japanese: &["ミュート"],
        takes: &[AGENT],
        who: STEERERS,
        does: Does::Steer(|given| Ok(Control::Mute { agent: given.one(AGENT) })),
        help: Some(|| text!("command-mute")),
        steer: Some(Steer::Mute),
        ..PLAIN
    },
    Command {
        name: "unmute",
        japanese: &["ミュート解除", "ミュート 解除", "ミュートかいじょ"],
        takes: &[AGENT],
        who: STEERERS,
        does: Does::Steer(|given| Ok(Control::Unmute { agent: given.one(AGENT) })),
        help: Some(|| text!("command-unmute")),
        steer: Some(Steer::Unmute),
        ..PLAIN
    },
    Command {
        name: "allow",
        japanese: &["許可", "きょか"],
        takes: &[AGENT],
        who: TRUSTED,
        does: Does::Steer(|given| Ok(Control::Allow { agent: given.one(AGENT) })),
        help: Some(|| text!("command-allow")),
        ..PLAIN
    },
    Command {
        name: "disallow",
        japanese: &["不許可", "ふきょか"],
        takes: &[AGENT],
        who: TRUSTED,
        does: Does::Steer(|given| Ok(Control::Disallow { agent: given.one(AGENT) })),
        help: Some(|| text!("command-disallow")),
        ..PLAIN
    },
    Command {
        name: "grant",
        takes: &[AGENT, CHANGES],
        who: OPERATOR,
        does: Does::Steer(grant),
        help: Some(|| text!("command-grant")),
        ..PLAIN
    },
    Command {
        name: "approve",
        japanese: &["承認", "しょうにん"],
        takes: &[REQUEST, NOTE],
        who: PEOPLE,
        does: Does::Move(RequestMove::Approve),
        help: Some(|| text!("command-approve")),
        ..PLAIN
    },
    Command {
        name: "reject",
        japanese: &["却下", "きゃっか"],
        takes: &[REQUEST, REASON],
        who: PEOPLE,
        does: Does::Move(RequestMove::Reject),
        help: Some(|| text!("command-reject")),
        ..PLAIN
    },
    // All venues must agree on a move of the host, so it takes power that all can see.
    Command {
        name: "host",
        japanese: &["司会"],
        takes: &[VENUE],
        who: &[Moderator],
        does: Does::MoveHost,
        help: Some(|| text!("command-host")),
        ..PLAIN
    },
    other_move("open", RequestMove::Open),
    other_move("receive", RequestMove::Receive),
    other_move("complete", RequestMove::Complete),
    other_move("revert", RequestMove::Revert),
    other_move("fail", RequestMove::Fail),
    other_move("resubmit", RequestMove::Resubmit),
    other_move("withdraw", RequestMove::Withdraw),
    other_move("handoff", RequestMove::Handoff),
];

impl Command {
    /// Those that this actor may give.
    pub fn all_for(actor: Actor) -> impl Iterator<Item = &'static Self> {
        Self::all().filter(move |command| command.allows(actor))
    }

    /// As it is typed.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// In the order in which they are typed.
    pub fn arguments(&self) -> &'static [Argument] {
        self.takes
    }

    /// One line on what it does. `None` for one that help leaves out.
    pub fn help(&self) -> Option<Text> {
        self.help.map(|help| help())
    }

    /// What to say with its answer, if the same name means something else elsewhere.
    pub fn caveat(&self) -> Option<Text> {
        self.caveat.map(|caveat| caveat())
    }

    /// Whether it is a move in a numbered request.
    pub fn is_a_move(&self) -> bool {
        matches!(self.does, Does::Move(_))
    }

    /// What it asks of the conversation with these values, or what is wrong with them.
    pub fn control(&self, given: &Given) -> Result<Control, Text> {
        let is_missing =
            |argument: &Argument| argument.form == Form::Value && argument.name != REASON.name && !given.has(*argument);
        match self.does {
            _ if self.takes.iter().any(is_missing) => Err(self.usage()),
            Does::Steer(control) => control(given),
            Does::Move(action) => {
                let request =
                    RequestId::from_typed(&Folded::new(&given.one(REQUEST)).into_text()).ok_or_else(|| self.usage())?;
                Ok(Control::MoveRequest { request, action, text: given.one(REASON) })
            }
            Does::Answer(_) | Does::Ask | Does::MoveHost => Err(self.usage()),
        }
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Self> + Clone {
        COMMANDS.iter()
    }

    pub(super) fn of_seat(steer: Steer) -> Option<&'static Self> {
        Self::all_for(Seat).find(|command| command.steer == Some(steer))
    }

    pub(super) fn allows(&self, actor: Actor) -> bool {
        self.who.contains(&actor)
    }

    pub(super) fn does(&self) -> Does {
        self.does
    }

    pub(super) fn takes(&self, argument: Argument) -> bool {
        self.takes.iter().any(|own| own.name == argument.name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.also.iter().chain(self.japanese).copied())
    }

    /// Such as `next NAME`.
    pub(super) fn form(&self) -> Text {
        self.form_in(Language::En)
    }

    /// The same, under its name in that language.
    pub(super) fn form_in(&self, language: Language) -> Text {
        let name = language.pick(self.japanese.first().unwrap_or(&self.name), &self.name);
        let placeholders = self.takes.iter().filter_map(|argument| argument.placeholder);
        placeholders.fold(Text::verbatim(name), |earlier, next| text!("command-form", earlier, next = next()))
    }

    pub(super) fn usage(&self) -> Text {
        text!("command-usage", form = self.form())
    }
}

impl Given {
    /// Gives the argument one more value. A switch that is on gets any.
    pub fn add(&mut self, argument: Argument, value: &str) {
        self.0.entry(argument.name).or_default().push(value.to_owned());
    }

    fn has(&self, argument: Argument) -> bool {
        !self.all(argument).is_empty()
    }

    fn all(&self, argument: Argument) -> &[String] {
        self.0.get(argument.name).map_or(&[], Vec::as_slice)
    }

    fn one(&self, argument: Argument) -> String {
        self.all(argument).first().cloned().unwrap_or_default()
    }
}

const fn value(name: &'static str, placeholder: fn() -> Text) -> Argument {
    Argument { name, form: Form::Value, placeholder: Some(placeholder) }
}

const fn other_move(name: &'static str, action: RequestMove) -> Command {
    Command { name, takes: &[REQUEST, NOTE], who: PEOPLE, does: Does::Move(action), ..PLAIN }
}

fn say(given: &Given) -> Result<Control, Text> {
    Ok(Control::Say { text: given.one(TEXT), name: given.all(NAME).first().cloned(), to: given.all(TO).to_vec() })
}

fn grant(given: &Given) -> Result<Control, Text> {
    let mut grant = GrantChange::default();
    for change in given.all(CHANGES) {
        let (key, value) = change.split_once('=').ok_or_else(|| text!("command-key-value", change))?;
        let value = value.parse::<bool>().map_or(value.into(), serde_json::Value::from);
        grant = grant.then(&serde_json::from_value(serde_json::json!({ key: value })).map_err(Text::verbatim)?);
    }
    Ok(Control::Grant { agent: given.one(AGENT), grant })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    fn filled_in(command: &Command) -> Control {
        let mut given = Given::default();
        for argument in command.takes.iter().filter(|argument| argument.form != Form::Switch) {
            given.add(*argument, if argument.name == CHANGES.name { "canSpeak=false" } else { "R-001" });
        }
        command.control(&given).unwrap()
    }

    #[test]
    fn the_api_calls_each_command_by_its_name_in_the_table() {
        for command in Command::all_for(Operator) {
            let field = if command.is_a_move() { "move" } else { "action" };
            assert_eq!(json!(filled_in(command))[field], command.name);
        }
    }

    #[test]
    fn no_word_means_two_things_to_one_actor() {
        for actor in [Person, Admin, Moderator, Seat, Operator] {
            let mut words = BTreeSet::new();
            for word in Command::all_for(actor).flat_map(Command::names) {
                assert!(words.insert(Folded::new(word).into_text()), "{word}");
            }
        }
    }

    #[test]
    fn stop_cuts_the_line_only_for_the_operator_and_both_say_what_they_do() {
        for (actor, meant) in [(Operator, Control::Stop), (Moderator, Control::Pause)] {
            let stop = Command::all_for(actor).find(|command| command.name == "stop").unwrap();
            assert_eq!((filled_in(stop), stop.caveat().is_some()), (meant, true));
        }
    }
}
