//! The host's own words, in Japanese and English.

use stackchan_protocol::{Charter, Language, Seat, StackChanAgentCard};

use crate::selection::Silence;

pub(crate) fn host_name(language: Language) -> &'static str {
    language.pick("司会", "Host")
}

pub(crate) fn operator_name(language: Language) -> &'static str {
    language.pick("運営", "Operator")
}

pub(crate) fn silence(language: Language, silence: &Silence) -> String {
    let (japanese, english) = match silence {
        Silence::Ended => ("この会話は終わりました。", "This conversation has ended."),
        Silence::Paused => ("会話を一時停止しています。", "The conversation is paused."),
        Silence::Resting => (
            "ロボットたちはひと休みします。話しかけると再開します。",
            "The robots are taking a rest. Speak to them to go on.",
        ),
        Silence::OperatorPicks => ("運営の指名を待っています。", "Waiting for the operator to pick a speaker."),
        Silence::TooFewAgents => ("話し相手を待っています。", "Waiting for another agent to talk with."),
        Silence::NothingToSay => ("いまは誰も話すことがありません。", "Nobody has anything to say just now."),
        Silence::EmptySeats(seats) => {
            return language.pick(
                format!("席が埋まるのを待っています: {}", seats.join("、")),
                format!("Waiting for these seats to be taken: {}", seats.join(", ")),
            );
        }
    };
    language.pick(japanese, english).to_owned()
}

pub(crate) fn briefing(
    language: Language,
    charter: &Charter,
    card: &StackChanAgentCard,
    seat: Option<&Seat>,
) -> String {
    let (name, band) = (&card.display_name, &charter.band);
    let mut lines = vec![language.pick(
        format!(
            "あなたは{name}です。会話「{band}」に参加しています。自分の番が来たら、短い話し言葉で一言返してください。"
        ),
        format!("You are {name}, in the conversation \"{band}\". When it is your turn, say one short spoken line."),
    )];
    let mut add = |japanese: &str, english: &str, text: Option<&String>| {
        lines.extend(text.map(|text| format!("{}: {text}", language.pick(japanese, english))));
    };
    add("目的", "Purpose", charter.purpose.as_ref());
    charter.rules.iter().for_each(|rule| add("ルール", "Rule", Some(rule)));
    if let Some(seat) = seat {
        add("あなたの席", "Your seat", Some(&seat.name));
        add("あなたの役割", "Your role", seat.role.as_ref());
        add("あなたへの指示", "Your brief", seat.brief.as_ref());
    }
    lines.join("\n")
}
