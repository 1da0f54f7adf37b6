//! A remote A2A 1.0 agent as a ghost. It is sent what has been said since its last turn, and its reply is its line.

mod client;
mod turn;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde_json::json;
use stackchan_protocol::{
    Act, AgentId, ConversationEvent, ConversationId, DecisionId, DeviceFrame, EndpointKind, ErrorCode, EventKey,
    GatewayFrame, StackChanAgentCard, Turn, limits, shorten, text,
};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use url::Url;

use self::{
    client::Client,
    turn::{Outcome, Thread},
};
use crate::{
    briefing::language_of,
    channel::{self, Channel},
    lines::Lines,
    reply::{draft_for, failure_for},
};

/// Beyond it, the oldest lines that it has not been sent are left out.
const MOST_UNSENT: usize = 50;
/// What fits an event even in kanji.
const MOST_REPLY_CHARS: usize = 6000;

/// How to reach a remote agent, and how it takes part.
#[derive(Clone)]
pub struct A2aSettings {
    /// The agent's address, or that of its card.
    pub url: Url,
    /// Sent as a bearer token.
    pub token: Option<String>,
    /// In place of the one in its card.
    pub name: Option<String>,
    /// The charter's seat that it is meant for, which becomes one of its aliases.
    pub seat: Option<String>,
    /// It gets minutes for a turn.
    pub slow: bool,
}

/// A remote agent whose card has been read, ready to join a gateway.
pub struct A2aGhost {
    client: Arc<Client>,
    card: StackChanAgentCard,
    talks: BTreeMap<ConversationId, Talk>,
}

#[derive(Default)]
struct Talk {
    briefing: String,
    is_briefed: bool,
    topic: Option<String>,
    unsent: Lines<MOST_UNSENT>,
    thread: Thread,
    /// So that a turn which began in an earlier thread does not bring that back.
    threads_left: u64,
    /// The turn in hand, and what withdraws it.
    turn: Option<(DecisionId, CancellationToken)>,
}

struct Finished {
    turn: Box<Turn>,
    /// As it was when the turn began.
    briefing: String,
    threads_left: u64,
    sent: Vec<ConversationEvent>,
    outcome: Outcome,
    thread: Option<Thread>,
}

impl A2aGhost {
    /// Reads the agent's card. Its skills' names and tags become what the host matches questions against.
    pub async fn discover(settings: &A2aSettings) -> Result<Self, String> {
        let (client, remote) = Client::discover(&settings.url, settings.token.clone()).await?;
        let name = settings.name.as_deref().unwrap_or(&remote.name).replace(char::is_control, " ");
        let name = shorten(name.trim(), limits::NAME_CHARS).into_owned();
        let id = shorten(&name, 20).split_whitespace().collect::<Vec<_>>().join("-").to_lowercase();
        let id: AgentId =
            id.parse().map_err(|_| text!("service-bad-name", name = format!("{name:?}")).in_process_language())?;
        let mut card = StackChanAgentCard::new(id, name);
        card.endpoint_kind = EndpointKind::CloudProxy;
        card.capabilities.slow = settings.slow;
        card.aliases.extend(settings.seat.clone());
        let skills = remote.skills.into_iter().flat_map(|skill| [skill.name].into_iter().chain(skill.tags));
        card.capabilities.skills = skills.filter(|word| !word.trim().is_empty()).take(limits::CARD_BYTES / 4).collect();
        while card.validate().is_err() && card.capabilities.skills.pop().is_some() {}
        card.validate()?;
        Ok(Self { client: Arc::new(client), card, talks: BTreeMap::new() })
    }

    /// Runs until the gateway hangs up, and returns why it did.
    pub async fn run(mut self, mut channel: Channel) -> String {
        let mut why = text!("running-gateway-stopped").in_process_language();
        let mut turns = JoinSet::new();
        let mut outgoing = Some(channel::hello(self.card.clone(), String::new()));
        loop {
            if let Some(frame) = outgoing.take() {
                let _ = channel.to_gateway.send(frame).await;
            }
            outgoing = tokio::select! {
                Some(Ok(finished)) = turns.join_next() => self.finish(finished),
                frame = channel.from_gateway.recv() => match frame {
                    Some(GatewayFrame::Error(error)) if error.code.closes_socket() => {
                        why = error.message;
                        break;
                    }
                    Some(frame) => self.take(frame, &mut turns),
                    None => break,
                },
            };
        }
        self.talks.values().filter_map(|talk| talk.turn.as_ref()).for_each(|(_, over)| over.cancel());
        turns.join_all().await;
        why
    }

    fn take(&mut self, frame: GatewayFrame, turns: &mut JoinSet<Finished>) -> Option<DeviceFrame> {
        match frame {
            GatewayFrame::Invite(invite) => return Some(channel::accept(invite)),
            GatewayFrame::Joined(joined) => {
                let talk = self.talks.entry(joined.conversation_id).or_default();
                talk.is_briefed &= talk.briefing == joined.briefing;
                talk.briefing = joined.briefing;
                talk.topic = joined.summary.current_topic;
            }
            GatewayFrame::Summary { conversation_id, summary, .. } => {
                self.talks.get_mut(&conversation_id)?.topic = summary.current_topic
            }
            GatewayFrame::Event { event }
                if event.is_a_message() && !event.notice && !event.private && event.text().is_some() =>
            {
                self.talks.get_mut(&event.conversation_id)?.unsent.push(*event);
            }
            GatewayFrame::Redact { conversation_id, event_id, sender_id } => {
                self.talks.get_mut(&conversation_id)?.forget(&EventKey { sender: sender_id, event_id });
            }
            GatewayFrame::Cancel(cancel) => {
                let turn = &mut self.talks.get_mut(&cancel.conversation_id)?.turn;
                turn.take_if(|(id, _)| cancel.decision_id.as_ref() == Some(id))?.1.cancel();
            }
            GatewayFrame::Turn(turn) => self.begin(turn, turns),
            GatewayFrame::Error(error) if error.code == ErrorCode::Removed => {
                self.talks.remove(&error.conversation_id?)?.turn?.1.cancel();
            }
            GatewayFrame::Error(error) => tracing::warn!("the A2A agent {}: {}", self.card.display_name, error.message),
            _ => {}
        }
        None
    }

    fn begin(&mut self, turn: Box<Turn>, turns: &mut JoinSet<Finished>) {
        let talk = self.talks.entry(turn.conversation_id.clone()).or_default();
        let id = &turn.decision.decision_id;
        if talk.turn.as_ref().is_some_and(|(in_hand, _)| in_hand == id) {
            return;
        }
        let over = CancellationToken::new();
        if let Some((_, older)) = talk.turn.replace((id.clone(), over.clone())) {
            older.cancel();
        }
        let client = self.client.clone();
        let thread = talk.thread.clone();
        let prompt = talk.prompt(&turn);
        let briefing = talk.briefing.clone();
        let sent = talk.unsent.iter().cloned().collect();
        let threads_left = talk.threads_left;
        turns.spawn(async move {
            // The gateway's cancel comes at the same time, unless the gateway is what has gone.
            let deadline = async {
                tokio::time::sleep(Duration::from_millis(turn.timeout_ms)).await;
                over.cancel();
                std::future::pending().await
            };
            let (outcome, thread) = tokio::select! {
                taken = turn::take(&client, thread, prompt, &over) => taken,
                never = deadline => never,
            };
            Finished { turn, briefing, threads_left, sent, outcome, thread }
        });
    }

    fn finish(&mut self, finished: Finished) -> Option<DeviceFrame> {
        let Finished { turn, briefing, threads_left, sent, outcome, thread } = finished;
        let talk = self.talks.get_mut(&turn.conversation_id)?;
        let thread = if threads_left == talk.threads_left { thread } else { None };
        // After a failure it may have restarted, and know neither the thread nor the briefing.
        talk.is_briefed = briefing == talk.briefing && thread.as_ref().is_some_and(|thread| thread.context.is_some());
        talk.unsent.forget(|line| thread.is_some() && sent.contains(line));
        talk.thread = thread.unwrap_or_default();
        if let Outcome::Failed(why) = &outcome {
            tracing::warn!("the A2A agent {} has lost a turn: {why}", self.card.display_name);
        }
        talk.turn.take_if(|(id, _)| *id == turn.decision.decision_id)?;
        let draft = match outcome {
            Outcome::Words(words) if words.trim().is_empty() => draft_for(*turn, Act::Refuse, json!(null)),
            Outcome::Words(words) => {
                draft_for(*turn, Act::Inform, shorten(words.replace('\0', "").trim(), MOST_REPLY_CHARS).into())
            }
            Outcome::Failed(_) => failure_for(*turn),
            Outcome::Withdrawn => return None,
        };
        Some(DeviceFrame::Event { event: Box::new(draft) })
    }
}

impl Talk {
    /// The agent cannot be made to forget what it was sent, so it is given a new thread.
    fn forget(&mut self, deleted: &EventKey) {
        let was_unsent = self.turn.is_none() && self.unsent.iter().any(|line| line.key() == *deleted);
        self.unsent.forget(|line| line.key() == *deleted);
        if !was_unsent {
            self.thread = Thread::default();
            self.is_briefed = false;
            self.threads_left += 1;
        }
    }

    /// The line that it is to answer is told again, if it was sent before and went unanswered.
    fn prompt(&self, turn: &Turn) -> String {
        let language = language_of(&self.briefing);
        let mut parts = Vec::new();
        if !self.is_briefed {
            parts.push(self.briefing.clone());
        }
        if let Some(topic) = &self.topic {
            parts.push(text!("adapter-topic", topic).in_language(language));
        }
        let lines = self.unsent.missing_for(turn).into_iter().chain(self.unsent.iter());
        let said =
            lines.filter_map(|line| Some(format!("{}: {}", line.sender.name, line.text()?.replace('\n', "\n  "))));
        let count = parts.len();
        parts.extend(said);
        if parts.len() == count {
            parts.push(text!("adapter-your-turn").in_language(language));
        }
        parts.join("\n")
    }
}
