//! The host's own words, in Japanese and English.

use stackchan_protocol::{Charter, Language, ReasonCode, RequestId, Seat, StackChanAgentCard, shorten};

use crate::choice::Silence;

pub(crate) fn host_name(language: Language) -> &'static str {
    language.pick("司会", "Host")
}

pub(crate) fn operator_name(language: Language) -> &'static str {
    language.pick("運営", "Operator")
}

pub(crate) fn bystander_name(language: Language) -> &'static str {
    language.pick("お客", "Visitor")
}

pub(crate) fn silence(language: Language, silence: &Silence) -> String {
    let (japanese, english) = match silence {
        Silence::Ended => ("この会話は終わりました。", "This conversation has ended."),
        Silence::Closing => ("まもなく終わります。", "The conversation is closing."),
        Silence::Finale => {
            ("話題は以上です。みなさん、ありがとうございました。", "That was our last topic. Thank you, everyone.")
        }
        Silence::OnlyAnswers => ("質問をお待ちしています。", "Waiting for a question."),
        Silence::Calling(_) => ("答えられる人はいますか？", "Who can answer this?"),
        Silence::Asking { .. } => ("人の返事を待っています。", "Waiting for a person's answer."),
        Silence::Paused => ("会話を一時停止しています。", "The conversation is paused."),
        Silence::Resting => (
            "ロボットたちはひと休みします。話しかけると再開します。",
            "The robots are taking a rest. Speak to them to go on.",
        ),
        Silence::OperatorPicks => ("運営の指名を待っています。", "Waiting for the operator to pick a speaker."),
        Silence::TooFewAgents => ("話し相手を待っています。", "Waiting for another agent to talk with."),
        Silence::Failing => (
            "返事のないロボットがいます。1分以内にもう一度試します。",
            "An agent keeps missing its turns. It is tried again within a minute.",
        ),
        Silence::Hushed => ("運営が会場の音を止めています。", "The operator has silenced the venue."),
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
    charter.safety.notes.iter().for_each(|note| add("注意", "Safety", Some(note)));
    for tool in &charter.tools {
        add("ツール", "Tool", Some(&tool.to_string()));
    }
    if let Some(seat) = seat {
        add("あなたの席", "Your seat", Some(&seat.name));
        add("あなたの役割", "Your role", seat.role.as_ref());
        add("あなたへの指示", "Your brief", seat.brief.as_ref());
    }
    lines.join("\n")
}

pub(crate) fn announcement(language: Language, title: &str, is_first: bool) -> String {
    match is_first {
        true => language.pick(format!("最初の話題は「{title}」です。"), format!("Our first topic is \"{title}\".")),
        false => language.pick(format!("続いての話題は「{title}」です。"), format!("Our next topic is \"{title}\".")),
    }
}

pub(crate) fn over_to(language: Language, first: &str, name: &str) -> String {
    language.pick(format!("{first}{}、どうぞ。", polite(name)), format!("{first} Over to you, {name}."))
}

/// `variety` chooses among wordings, so that a long show does not repeat one.
pub(crate) fn handover(language: Language, reason: ReasonCode, name: &str, variety: u64) -> String {
    let japanese = polite(name);
    match (reason, variety % 3) {
        (ReasonCode::Timeout, _) => {
            over_to(language, language.pick("考え中のようです。", "We'll come back to that."), name)
        }
        (ReasonCode::SafetyFallback, _) => {
            over_to(language, language.pick("先へ進みましょう。", "Let's move on."), name)
        }
        (_, 0) => language.pick(format!("{japanese}はどうですか？"), format!("What about you, {name}?")),
        (_, 1) => language.pick(format!("{japanese}にも聞いてみましょう。"), format!("Let's hear from {name}.")),
        _ => language.pick(format!("続いて、{japanese}。"), format!("{name}, your turn.")),
    }
}

pub(crate) fn stopped_by_safety(language: Language, name: &str) -> String {
    language.pick(format!("{name}の発言を安全ルールで止めました。"), format!("A safety rule stopped a line of {name}."))
}

pub(crate) fn needs_approval(
    language: Language,
    id: &RequestId,
    from: &str,
    kind: Option<&str>,
    text: Option<&str>,
) -> String {
    let what = format!("{id} ({}) {}", kind.unwrap_or("request"), shorten(text.unwrap_or_default(), 200));
    language.pick(
        format!("{from}の依頼には人の承認が必要です: {what} → !sc approve {id} または !sc reject {id} 理由"),
        format!("{from} needs a person's approval: {what} → !sc approve {id}, or !sc reject {id} REASON"),
    )
}

pub(crate) fn overdue(language: Language, id: &RequestId, who: Option<&str>) -> String {
    let who = who.unwrap_or(language.pick("人", "a person"));
    language.pick(
        format!("{id} は期限を過ぎました。{who}の対応を待っています。"),
        format!("{id} is overdue, and waits for {who}."),
    )
}

pub(crate) fn amended(language: Language) -> &'static str {
    language.pick("この会話の約束が更新されました。", "This conversation's charter has been updated.")
}

pub(crate) fn unheard(language: Language, has_ended: bool) -> &'static str {
    match has_ended {
        true => language.pick(
            "この会話は終わっているので、ロボットには届きません。モデレーターは !sc start again で再開できます。",
            "This conversation has ended, so the robots do not hear you. A moderator can reopen it: !sc start again",
        ),
        false => language.pick(
            "いま接続しているロボットがいないので、メッセージは届いていません。",
            "No robot is connected just now, so your message has reached none.",
        ),
    }
}

pub(crate) fn handover_outcome(language: Language, venue: &str, has_moved: bool) -> String {
    match has_moved {
        true => language.pick(format!("ここからは {venue} が司会をします。"), format!("{venue} hosts from now on.")),
        false => language.pick(
            format!(
                "司会を {venue} に移せませんでした。このメッセージの送信者をモデレーターにしてから、もう一度どうぞ。"
            ),
            format!("The host could not be moved to {venue}. Make this message's sender a moderator, and try again."),
        ),
    }
}

/// With さん, unless the name has an honorific of its own.
fn polite(name: &str) -> String {
    let has_one = ["ちゃん", "チャン", "ﾁｬﾝ", "くん", "君", "さん", "様", "先生"]
        .iter()
        .any(|honorific| name.ends_with(honorific));
    format!("{name}{}", if has_one { "" } else { "さん" })
}

pub(crate) fn asks_for_a_yes(language: Language, name: &str, venue: &str, seat: Option<&str>, is_slow: bool) -> String {
    let wish = match seat {
        Some(seat) => language.pick(format!("権限のある席「{seat}」"), format!("the seat {seat}, which has powers")),
        None if is_slow => language.pick("1回の発言に数分の時間", "minutes for each turn").to_owned(),
        None => language.pick("同じ名前のツール担当", "the tool whose owner has its name").to_owned(),
    };
    language.pick(
        format!("{venue} の{name}が、{wish}を求めています。モデレーターの許可が必要です → !sc allow {name}"),
        format!("{name} at {venue} asks for {wish}. That takes a moderator's yes → !sc allow {name}"),
    )
}
