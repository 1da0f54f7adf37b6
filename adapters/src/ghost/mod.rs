//! A ghost that the gateway runs: it follows each of its conversations, and has a mind answer its turns.

mod context;
mod errands;
mod mind;
mod thinker;
mod thought;
mod wire;

use std::{collections::BTreeMap, sync::Arc};

use stackchan_protocol::{
    CapabilityGrant, ConversationId, ConversationStateSummary, DecisionId, ErrorCode, GatewayFrame, Joined, Language,
    ParticipantRef, StackChanAgentCard, Turn,
};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

pub use self::mind::Mind;
use self::{errands::Errands, thinker::Thinker, wire::Wire};
use crate::{
    briefing::language_of,
    channel::{self, Channel},
    chat::Situation,
    keeper::{Keeper, NoKeeper},
    lines::Past,
    scripted_ghost::ScriptedGhost,
    tools::ToolServer,
};

/// An agent's thinking half, which takes turns and makes no sound.
pub struct Ghost {
    /// What it says of itself in its hello.
    pub card: StackChanAgentCard,
    /// It answers the turns of all its conversations.
    pub mind: Mind,
    /// In place of the service's own.
    pub persona: Option<String>,
}

/// What a ghost can be given beside its mind. The default is nothing.
#[derive(Default)]
#[non_exhaustive]
pub struct Equipment {
    /// It takes a turn that the first mind fails, or has no budget for.
    pub fallback: Option<Mind>,
    /// Its memory, notes and budget.
    pub keeper: Option<Arc<dyn Keeper>>,
    /// Their tools become those of its job.
    pub tools: Vec<Arc<ToolServer>>,
}

struct Running {
    thinker: Arc<Thinker>,
    persona: Option<String>,
    /// The agent that it thinks for.
    you: Option<ParticipantRef>,
    talks: BTreeMap<ConversationId, Talk>,
    warming: Option<AbortOnDropHandle<()>>,
    /// Calls of tools that people have approved, and the ends of turns whose line is out.
    chores: JoinSet<()>,
}

struct Talk {
    briefing: String,
    grant: CapabilityGrant,
    summary: ConversationStateSummary,
    lines: Past,
    script: ScriptedGhost,
    thinking: Option<(DecisionId, AbortOnDropHandle<()>)>,
    summing_up: Option<AbortOnDropHandle<()>>,
}

impl Ghost {
    /// Runs until the gateway hangs up.
    pub async fn run(self, channel: Channel) {
        self.run_with(Equipment::default(), channel).await;
    }

    /// The same with its equipment.
    pub async fn run_with(mut self, equipment: Equipment, mut channel: Channel) {
        let tools: Vec<_> = equipment.tools.iter().flat_map(|server| server.tools()).cloned().collect();
        if !tools.is_empty() {
            self.card.job.get_or_insert_default().tools.extend(tools);
        }
        let minds: Vec<_> = [self.mind]
            .into_iter()
            .chain(equipment.fallback)
            .map(|mind| mind.into_model(&self.card.display_name))
            .collect();
        self.card.capabilities.sees = minds.iter().flatten().any(|model| model.manner().sees);
        let wire = Wire::new(channel.to_gateway);
        wire.send(channel::hello(self.card, String::new())).await;
        let thinker = Thinker {
            ends_with_script: minds.iter().any(Option::is_none),
            models: minds.into_iter().map_while(|model| model).collect(),
            keeper: equipment.keeper.unwrap_or_else(|| Arc::new(NoKeeper)),
            errands: Errands::new(equipment.tools, wire.clone()),
            wire: wire.clone(),
            has_failed: Default::default(),
        };
        let mut running = Running {
            thinker: Arc::new(thinker),
            persona: self.persona,
            you: None,
            talks: BTreeMap::new(),
            warming: None,
            chores: JoinSet::new(),
        };
        while let Some(frame) = channel.from_gateway.recv().await {
            match frame {
                GatewayFrame::Invite(invite) => wire.send(channel::accept(invite)).await,
                frame => drop(running.take(frame)),
            }
            while running.chores.try_join_next().is_some() {}
        }
    }
}

impl Running {
    fn take(&mut self, frame: GatewayFrame) -> Option<()> {
        match frame {
            GatewayFrame::Welcome { you, .. } => self.you = Some(you),
            GatewayFrame::Joined(joined) => self.join(joined)?,
            GatewayFrame::Summary { conversation_id, summary, .. } => {
                self.talks.get_mut(&conversation_id)?.see(summary)
            }
            GatewayFrame::Grant { conversation_id, capability_grant } => {
                self.talks.get_mut(&conversation_id)?.grant = capability_grant
            }
            GatewayFrame::Event { event } if event.is_line() || event.interruption.is_some() => {
                let talk = self.talks.get_mut(&event.conversation_id)?;
                talk.script.hear(&event);
                talk.lines.push(*event);
            }
            GatewayFrame::Event { event } => {
                drop(self.chores.spawn(self.thinker.errands.hear(&self.you.as_ref()?.id, &event)?))
            }
            GatewayFrame::Ack { conversation_id, event_id, request_id, .. } => {
                let draft = self.thinker.wire.settle(&event_id, Ok(request_id))?;
                let line = draft.into_event(self.you.clone()?, Vec::new());
                let talk = self.talks.get_mut(&conversation_id)?;
                talk.script.said(line.spoken_text()?);
                talk.lines.push(line);
                // Its last step is short, and must not be lost to the next turn.
                let (_, thinking) = talk.thinking.take()?;
                self.chores.spawn(async { drop(thinking.await) });
                self.sum_up(conversation_id)?;
            }
            GatewayFrame::Redact { conversation_id, event_id, sender_id } => {
                let talk = self.talks.get_mut(&conversation_id)?;
                talk.lines.forget(|line| line.event_id == event_id && line.sender.id == sender_id);
            }
            GatewayFrame::Cancel(cancel) => {
                self.talks
                    .get_mut(&cancel.conversation_id)?
                    .thinking
                    .take_if(|(id, _)| cancel.decision_id.as_ref() == Some(id));
            }
            GatewayFrame::Turn(turn) => self.think(*turn)?,
            GatewayFrame::Error(error) if error.code == ErrorCode::Removed => {
                drop(self.talks.remove(&error.conversation_id?))
            }
            GatewayFrame::Error(error) => {
                tracing::debug!("a ghost was refused: {error}");
                self.thinker.wire.settle(&error.event_id.clone()?, Err(error));
            }
            _ => {}
        }
        Some(())
    }

    fn join(&mut self, joined: Joined) -> Option<()> {
        let you = self.you.as_ref()?;
        let id = joined.conversation_id;
        let talk = self.talks.entry(id.clone()).or_insert_with(|| Talk::new(you));
        talk.script.go_by(you.name.clone(), language_of(&joined.briefing));
        talk.briefing = joined.briefing;
        talk.grant = joined.capability_grant;
        talk.see(joined.summary);
        if self.warming.is_none() {
            let situation = self.situation(&id)?;
            let thinker = self.thinker.clone();
            self.warming = Some(spawn(async move { thinker.keep_warm(situation, id).await }));
        }
        Some(())
    }

    fn think(&mut self, turn: Turn) -> Option<()> {
        let situation = self.situation(&turn.conversation_id)?;
        let talk = self.talks.get_mut(&turn.conversation_id)?;
        let id = turn.decision.decision_id.clone();
        if talk.thinking.as_ref().is_some_and(|(in_hand, _)| *in_hand == id) {
            return None;
        }
        if !turn.decision.answers.is_empty() {
            // A person must not wait for it, as they would on a server that does one thing at a time.
            talk.summing_up = None;
        }
        let may_use_tools = talk.grant.can_use_own_business_tools || talk.grant.can_access_host_tools;
        let scripted = talk.script.reply(&turn);
        let thinker = self.thinker.clone();
        talk.thinking =
            Some((id, spawn(async move { thinker.take_turn(turn, situation, may_use_tools, scripted).await })));
        Some(())
    }

    fn sum_up(&mut self, id: ConversationId) -> Option<()> {
        let situation = self.situation(&id)?;
        let summing_up = &mut self.talks.get_mut(&id)?.summing_up;
        if summing_up.as_ref().is_none_or(AbortOnDropHandle::is_finished) {
            let thinker = self.thinker.clone();
            *summing_up = Some(spawn(async move { thinker.sum_up(situation, id).await }));
        }
        Some(())
    }

    /// As far as the frames have told it.
    fn situation(&self, id: &ConversationId) -> Option<Situation> {
        let you = self.you.as_ref()?;
        let talk = self.talks.get(id)?;
        let mut situation = Situation::new(you.clone(), self.persona.clone(), talk.briefing.clone());
        let others = talk.summary.active_participants.iter().filter(|one| one.id != you.id);
        situation.others = others.map(|one| one.name.clone()).collect();
        situation.past = talk.lines.iter().cloned().collect();
        Some(situation)
    }
}

impl Talk {
    fn new(you: &ParticipantRef) -> Self {
        Self {
            briefing: String::new(),
            grant: CapabilityGrant::default(),
            summary: ConversationStateSummary::default(),
            lines: Past::default(),
            script: ScriptedGhost::new(you.id.clone(), you.name.clone(), Language::of(&you.name)),
            thinking: None,
            summing_up: None,
        }
    }

    fn see(&mut self, summary: ConversationStateSummary) {
        self.script.see(&summary.active_participants);
        self.summary = summary;
    }
}

fn spawn(work: impl Future<Output = ()> + Send + 'static) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(work))
}
