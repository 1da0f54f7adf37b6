//! A ghost that the gateway runs: it follows each of its conversations, and has a mind answer its turns.

use std::collections::BTreeMap;

use stackchan_protocol::{
    ConversationEvent, ConversationId, ConversationStateSummary, DecisionId, DeviceFrame, ErrorCode, GatewayFrame,
    Language, ParticipantRef, StackChanAgentCard, Turn,
};
use tokio::task::{AbortHandle, JoinSet};

use crate::{
    briefing::language_of,
    channel::{self, Channel},
    chat::{ChatService, Situation},
    lines::Past,
    reply::{Reply, failure_for},
    scripted_ghost::ScriptedGhost,
};

/// What makes up a ghost's lines.
#[derive(Clone)]
#[non_exhaustive]
pub enum Mind {
    /// Small talk, with no network.
    Scripted,
    /// A language model, which is asked once for each turn.
    Chat(ChatService),
}

/// An agent's thinking half, which takes turns and makes no sound.
pub struct Ghost {
    /// What it says of itself in its hello.
    pub card: StackChanAgentCard,
    /// It answers the turns of all its conversations.
    pub mind: Mind,
    /// In place of the service's own.
    pub persona: Option<String>,
}

struct Running {
    ghost: Ghost,
    /// The agent that it thinks for.
    you: Option<ParticipantRef>,
    talks: BTreeMap<ConversationId, Talk>,
    thoughts: JoinSet<(Box<Turn>, Result<Reply, String>)>,
}

struct Talk {
    briefing: String,
    summary: ConversationStateSummary,
    lines: Past,
    script: ScriptedGhost,
    thinking: Option<(DecisionId, AbortHandle)>,
    /// Its draft, which is part of the past only once it has been released.
    unanswered: Option<ConversationEvent>,
}

impl Ghost {
    /// Runs until the gateway hangs up.
    pub async fn run(self, mut channel: Channel) {
        let mut outgoing = Some(channel::hello(self.card.clone(), String::new()));
        let mut running = Running { ghost: self, you: None, talks: BTreeMap::new(), thoughts: JoinSet::new() };
        loop {
            if let Some(frame) = outgoing {
                let _ = channel.to_gateway.send(frame).await;
            }
            outgoing = tokio::select! {
                Some(thought) = running.thoughts.join_next() => {
                    thought.ok().and_then(|(turn, reply)| running.answer(*turn, reply))
                }
                frame = channel.from_gateway.recv() => match frame {
                    Some(frame) => running.take(frame),
                    None => return,
                },
            };
        }
    }
}

impl Running {
    fn take(&mut self, frame: GatewayFrame) -> Option<DeviceFrame> {
        match frame {
            GatewayFrame::Welcome { you, .. } => self.you = Some(you),
            GatewayFrame::Invite(invite) => return Some(channel::accept(invite)),
            GatewayFrame::Joined(joined) => {
                let you = self.you.as_ref()?;
                let talk = self.talks.entry(joined.conversation_id).or_insert_with(|| Talk::new(you, &joined.summary));
                talk.script.go_by(you.name.clone(), language_of(&joined.briefing));
                talk.briefing = joined.briefing;
                talk.see(joined.summary);
            }
            GatewayFrame::Summary { conversation_id, summary, .. } => {
                self.talks.get_mut(&conversation_id)?.see(summary)
            }
            GatewayFrame::Event { event } if event.is_line() => {
                let talk = self.talks.get_mut(&event.conversation_id)?;
                talk.script.hear(&event);
                talk.lines.push(*event);
            }
            GatewayFrame::Ack { conversation_id, event_id, .. } => {
                let talk = self.talks.get_mut(&conversation_id)?;
                let line = talk.unanswered.take_if(|line| line.event_id == event_id)?;
                talk.script.said(line.spoken_text()?);
                talk.lines.push(line);
            }
            GatewayFrame::Redact { conversation_id, event_id, sender_id } => {
                self.talks
                    .get_mut(&conversation_id)?
                    .lines
                    .forget(|line| line.event_id == event_id && line.sender.id == sender_id);
            }
            GatewayFrame::Cancel(cancel) => {
                let thinking = &mut self.talks.get_mut(&cancel.conversation_id)?.thinking;
                thinking.take_if(|(id, _)| cancel.decision_id.as_ref() == Some(id))?.1.abort();
            }
            GatewayFrame::Turn(turn) => self.think(turn)?,
            GatewayFrame::Error(error) if error.code == ErrorCode::Removed => {
                self.talks.remove(&error.conversation_id?)?.thinking?.1.abort();
            }
            GatewayFrame::Error(error) => tracing::debug!("the ghost {}: {error}", self.ghost.card.display_name),
            _ => {}
        }
        None
    }

    fn think(&mut self, turn: Box<Turn>) -> Option<()> {
        let you = self.you.as_ref()?;
        let talk = self.talks.get_mut(&turn.conversation_id)?;
        let id = turn.decision.decision_id.clone();
        if talk.thinking.as_ref().is_some_and(|(in_hand, _)| *in_hand == id) {
            return None;
        }
        let thought = match &self.ghost.mind {
            Mind::Scripted => {
                let reply = talk.script.reply(&turn);
                self.thoughts.spawn(async { (turn, Ok(reply)) })
            }
            Mind::Chat(service) => {
                let scene = Situation {
                    you,
                    persona: self.ghost.persona.as_deref(),
                    briefing: &talk.briefing,
                    summary: &talk.summary,
                    lines: &talk.lines,
                    turn: &turn,
                };
                let reply = service.reply(&scene);
                self.thoughts.spawn(async { (turn, reply.await) })
            }
        };
        talk.thinking.replace((id, thought))?.1.abort();
        None
    }

    fn answer(&mut self, turn: Turn, reply: Result<Reply, String>) -> Option<DeviceFrame> {
        let you = self.you.clone()?;
        let talk = self.talks.get_mut(&turn.conversation_id)?;
        talk.thinking.take_if(|(id, _)| *id == turn.decision.decision_id)?;
        let draft = match reply {
            Ok(reply) => reply.into_draft(turn),
            Err(why) => {
                tracing::warn!("the ghost {} has lost {}'s turn: {why}", self.ghost.card.display_name, you.name);
                failure_for(turn)
            }
        };
        talk.unanswered = Some(draft.clone().into_event(you, Vec::new()));
        Some(DeviceFrame::Event { event: Box::new(draft) })
    }
}

impl Talk {
    fn new(you: &ParticipantRef, summary: &ConversationStateSummary) -> Self {
        let script = ScriptedGhost::new(you.id.clone(), you.name.clone(), Language::of(&you.name));
        let briefing = String::new();
        let summary = summary.clone();
        let lines = Past::default();
        Self { briefing, summary, lines, script, thinking: None, unanswered: None }
    }

    fn see(&mut self, summary: ConversationStateSummary) {
        self.script.see(&summary.active_participants);
        self.summary = summary;
    }
}
