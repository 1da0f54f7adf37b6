//! The host's replies to commands, in Japanese and English.

use stackchan_protocol::{
    HostDecision, Language, ParticipantId, ParticipantState, Phase, ReasonCode, RequestId, RequestMove, RequestState,
    wire_name,
};

use super::parse::Verb;
use crate::{Control, Conversation, Millis, Refusal, RequestStatus, roster::Member};

/// Keeps a reply within an event, and within a phone's screen or two.
const MOST_LISTED: usize = 30;

impl Conversation {
    pub(super) fn answer_who(&self, language: Language) -> String {
        let describe = |member: &Member| {
            let venue = self.venue_of(member).unwrap_or_else(|| self.venue_name(&ParticipantId::host()).to_owned());
            let seat = member.seat.as_ref().map(|seat| format!(" [{seat}]")).unwrap_or_default();
            format!("{} ({venue}){seat}: {}", member.card.display_name, state(language, self.state_of(member)))
        };
        let nobody = language.pick("ロボットはまだいません。", "No robot is here yet.");
        list(self.roster.iter().map(describe).collect(), nobody)
    }

    pub(super) fn answer_status(&self, now: Millis, language: Language) -> String {
        let (phase, home) = (phase(language, self.host.phase), self.venue_name(&ParticipantId::host()));
        let all = self.roster.iter().count();
        let connected = self.roster.iter().filter(|member| self.is_reachable(member)).count();
        let requests = self.public_requests(now).count();
        let mut lines = vec![language.pick(
            format!(
                "状況: {phase}\n司会: {home}\nロボット: {all}台のうち{connected}台が接続中\n未完了の依頼: {requests}件"
            ),
            format!(
                "The talk is {phase}.\nHost: {home}\nRobots connected: {connected} of {all}\nOpen requests: {requests}"
            ),
        )];
        lines.extend(self.topics.current.iter().map(|topic| format!("{}: {topic}", language.pick("話題", "Topic"))));
        for venue in self.pace.venues.iter().filter(|venue| venue.pace_ms > 0).take(MOST_LISTED) {
            let (name, seconds) = (&venue.name, venue.pace_ms as f64 / 1000.0);
            lines.push(language.pick(
                format!("{name} は通常のアカウントなので、送信は{seconds}秒に1回です。"),
                format!("{name} uses an ordinary account, which may send once in {seconds} s."),
            ));
        }
        lines.join("\n")
    }

    /// The last three turns, and the silence if there is one now.
    pub(super) fn answer_why(&self, language: Language) -> String {
        let explain = |decision: &HostDecision| {
            let (name, code) = (&decision.selected_speaker.as_ref()?.name, wire_name(&decision.reason_code));
            Some(format!("{name}: {} ({code})", reason(language, decision.reason_code)))
        };
        let mut lines: Vec<_> = self.recent.decisions().filter_map(explain).take(3).collect();
        lines.reverse();
        let silence = self.recent.decisions().next().filter(|decision| decision.selected_speaker.is_none());
        lines.extend(silence.and_then(|decision| decision.visible_utterance.clone()));
        list(lines, language.pick("まだ誰も指名されていません。", "Nobody has had a turn yet."))
    }

    pub(super) fn answer_requests(&self, now: Millis, language: Language) -> String {
        let describe = |request: RequestStatus| {
            let RequestStatus { id, from, to, .. } = &request;
            let kind = request.kind.as_ref().map(|kind| format!(" ({kind})")).unwrap_or_default();
            let next = match &request.waits_for {
                Some(party) => language.pick(format!("{}の対応待ち", party.name), format!("waits for {}", party.name)),
                None => {
                    language.pick(format!("承認待ち → !sc approve {id}"), format!("needs approval → !sc approve {id}"))
                }
            };
            format!("{id}{kind} {} → {}: {}, {next}", from.name, to.name, request_state(language, request.state))
        };
        let none = language.pick("未完了の依頼はありません。", "No request is open.");
        list(self.public_requests(now).map(describe).collect(), none)
    }

    pub(super) fn answer_which_venue(&self, language: Language, is_ambiguous: bool) -> String {
        let name = |venue: &stackchan_protocol::RoomVenue| match is_ambiguous && venue.host != ParticipantId::host() {
            true => format!("!sc host {}", venue.host),
            false => format!("!sc host {}", venue.name),
        };
        let choices = list(self.pace.venues.iter().map(name).collect(), "");
        format!(
            "{}\n{choices}",
            language.pick("このルームにいる会場から、1つ選んでください。", "Name one of the venues in this room:")
        )
    }
}

pub(super) fn help(language: Language) -> &'static str {
    language.pick(
        "そのまま話しかけると、ロボットが答えます。
!sc who — 参加しているロボット
!sc status — 会話の状況
!sc why — 最近の指名の理由
!sc ask 名前 内容 — 番号つきの依頼を出す
!sc requests — 未完了の依頼
モデレーター用:
!sc next 名前 — 次に話すロボットを指名
!sc topic 話題 — 話題を変える
!sc mute 名前 / !sc unmute 名前
!sc allow 名前 / !sc disallow 名前 — 他の会場のロボットに席や時間を認める
!sc pause / !sc start / !sc end
!sc approve R-001 / !sc reject R-001 理由
!sc host 会場 — 司会を別の会場に移す",
        "Just write, and a robot will answer.
!sc who — the robots here
!sc status — how the talk stands
!sc why — the reasons for the last turns
!sc ask NAME TEXT — make a numbered request
!sc requests — the open requests
For moderators:
!sc next NAME — give the floor
!sc topic TEXT — change the topic
!sc mute NAME / !sc unmute NAME
!sc allow NAME / !sc disallow NAME — let another venue's robot have the seat or the time that it asks for
!sc pause / !sc start / !sc end
!sc approve R-001 / !sc reject R-001 REASON
!sc host VENUE — move the host to another venue",
    )
}

pub(super) fn unknown_command(language: Language) -> &'static str {
    language.pick("そのコマンドはありません。一覧は !sc help で。", "There is no such command. !sc help lists them.")
}

pub(super) fn moderators_only(language: Language) -> &'static str {
    language.pick(
        "会話を進行できるのは、ルームのモデレーター（権限レベル50以上）だけです。",
        "Only the room's moderators (power level 50) can steer the talk.",
    )
}

pub(super) fn usage(language: Language, verb: Verb) -> String {
    let (name, text) = (language.pick("名前", "NAME"), language.pick("内容", "TEXT"));
    let form = match verb {
        Verb::Ask => format!("ask {name} {text}"),
        Verb::Topic => format!("topic {text}"),
        Verb::Next => format!("next {name}"),
        Verb::Mute => format!("mute {name}"),
        Verb::Unmute => format!("unmute {name}"),
        Verb::Allow => format!("allow {name}"),
        Verb::Disallow => format!("disallow {name}"),
        Verb::Pause => "pause".to_owned(),
        Verb::Start => "start".to_owned(),
        Verb::End => "end".to_owned(),
        Verb::Move(RequestMove::Reject) => format!("reject R-001 {}", language.pick("理由", "REASON")),
        Verb::Move(action) => format!("{} R-001", wire_name(&action)),
        Verb::Help | Verb::Who | Verb::Status | Verb::Why | Verb::Requests | Verb::Host => "help".to_owned(),
    };
    format!("{}: !sc {form}", language.pick("使い方", "Write it as"))
}

/// `None` where the room sees the result anyway.
pub(super) fn done(language: Language, control: &Control, name: &str) -> Option<String> {
    Some(match control {
        Control::Mute { .. } => language.pick(format!("{name}をミュートしました。"), format!("{name} is muted.")),
        Control::Unmute { .. } => {
            language.pick(format!("{name}のミュートを解除しました。"), format!("{name} may speak again."))
        }
        Control::Allow { .. } => {
            language.pick(format!("{name}を許可しました。"), format!("{name} has what it asked for."))
        }
        Control::Disallow { .. } => {
            language.pick(format!("{name}には席を認めません。"), format!("{name} gets no seat."))
        }
        Control::Topic { .. } => language.pick("話題を変えました。", "The topic has been changed.").to_owned(),
        Control::Start | Control::Reopen => language.pick("会話を始めます。", "The talk goes on.").to_owned(),
        Control::MoveRequest { request, action, .. } => {
            let action = wire_name(action);
            language.pick(format!("{request}: {action} を記録しました。"), format!("{request}: {action} is recorded."))
        }
        _ => return None,
    })
}

pub(super) fn asked(language: Language, id: &RequestId, name: &str) -> String {
    language.pick(format!("{name}への依頼を {id} として記録しました。"), format!("Your request to {name} is {id}."))
}

pub(super) fn refusal(language: Language, why: &Refusal) -> String {
    match why {
        Refusal::Ended => crate::wording::unheard(language, true).to_owned(),
        Refusal::UnknownParticipant(name) => language.pick(
            format!("「{name}」というロボットはいません。一覧は !sc who で。"),
            format!("No robot here is called \"{name}\". !sc who lists them."),
        ),
        Refusal::Unavailable(name) if language == Language::Ja => {
            format!("{name}はいま話せません。ミュート中か、オフラインか、言葉を作らないロボットです。")
        }
        Refusal::Unavailable(_) => why.to_string(),
        _ => format!("{}: {why}", language.pick("できませんでした", "That was not done")),
    }
}

fn list(mut lines: Vec<String>, if_empty: &str) -> String {
    if lines.len() > MOST_LISTED {
        let more = lines.split_off(MOST_LISTED).len();
        lines.push(format!("… +{more}"));
    }
    if lines.is_empty() { if_empty.to_owned() } else { lines.join("\n") }
}

fn state(language: Language, state: ParticipantState) -> &'static str {
    match state {
        ParticipantState::Available => language.pick("待機中", "ready"),
        ParticipantState::Speaking => language.pick("発言中", "speaking"),
        ParticipantState::Listening => language.pick("聞いています", "listening"),
        ParticipantState::Muted => language.pick("ミュート中", "muted"),
        ParticipantState::Offline => language.pick("オフライン", "offline"),
    }
}

fn phase(language: Language, phase: Phase) -> &'static str {
    match phase {
        Phase::Talking => language.pick("会話中", "going on"),
        Phase::Waiting => language.pick("待機中", "waiting"),
        Phase::Resting => language.pick("休憩中", "resting"),
        Phase::Paused => language.pick("一時停止中", "paused"),
        Phase::Ended => language.pick("終了", "over"),
    }
}

fn request_state(language: Language, state: RequestState) -> String {
    let japanese = match state {
        RequestState::Pending => "未着手",
        RequestState::Approved => "承認済み",
        RequestState::Rejected => "却下",
        RequestState::Running => "実行中",
        RequestState::Completed => "完了",
        RequestState::Reverted => "差し戻し",
        RequestState::Withdrawn => "取り下げ",
    };
    language.pick(japanese.to_owned(), wire_name(&state))
}

fn reason(language: Language, reason: ReasonCode) -> &'static str {
    match reason {
        ReasonCode::ExplicitAddress => language.pick("名前を呼ばれたから", "was addressed"),
        ReasonCode::OpenQuestion => language.pick("みんなへの質問に答えるため", "took a question that was put to all"),
        ReasonCode::RoleMatch => language.pick("その役割だから", "has the role that was called for"),
        ReasonCode::CapabilityMatch => language.pick("いちばん得意だと答えたから", "made the best bid"),
        ReasonCode::TopicPlan => language.pick("進行表のとおり", "opens this topic in the plan"),
        ReasonCode::SafetyFallback => {
            language.pick("前の発言を安全ルールで止めたから", "followed a line that a safety rule stopped")
        }
        ReasonCode::ManualOverride => language.pick("運営が指名したから", "was picked by hand"),
        ReasonCode::RaisedHand => language.pick("手を挙げたから", "raised a hand"),
        ReasonCode::Timeout => {
            language.pick("前の話し手が時間切れだったから", "followed a speaker who ran out of time")
        }
        _ => language.pick("いちばん長く黙っていたから", "had been silent longest"),
    }
}
