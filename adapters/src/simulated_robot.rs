//! A scripted ghost in a shell that only takes the time that speaking would.

use std::time::Duration;

use stackchan_protocol::{
    DeviceFrame, Draft, GatewayFrame, Hello, Language, Play, Played, ProtocolError, StackChanAgentCard, Turn,
};
use tokio::time::{Instant, sleep_until};

use crate::{
    channel::{self, Channel},
    role::{Actor, Role},
    scripted_ghost::ScriptedGhost,
};

/// A whole robot with no hardware, for the demo and for tests.
pub struct SimulatedRobot {
    /// What it says of itself in its hello.
    pub card: StackChanAgentCard,
    /// What it says in place of small talk.
    pub role: Role,
    /// By this the gateway knows it again.
    pub secret: String,
    /// Without one, a new robot waits for the operator's approval.
    pub join_code: Option<String>,
    /// That of its small talk.
    pub language: Language,
    /// How slow it pretends to be.
    pub pace: Pace,
}

/// The time that a simulated robot takes, whatever the length of a line.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// From a turn to its answer.
    pub thinking: Duration,
    /// From a `play` to its `played`.
    pub speaking: Duration,
}

struct Running {
    ghost: ScriptedGhost,
    actor: Actor,
    thinking: Option<(Instant, Turn)>,
    speaking: Option<(Instant, Play)>,
    unanswered: Option<Draft>,
}

impl SimulatedRobot {
    /// Takes part until the channel closes. `on_played` is told of each line that the shell has finished.
    pub async fn run(self, mut channel: Channel, mut on_played: impl FnMut(&Play)) -> Result<(), ProtocolError> {
        let nonce = format!("{:08x}", rand::random::<u32>());
        let ghost = ScriptedGhost::new((&self.card.agent_id).into(), self.card.display_name.clone(), self.language);
        let hello = Hello::new(self.card, nonce, self.secret, self.join_code);
        let mut robot =
            Running { ghost, actor: Actor::new(self.role), thinking: None, speaking: None, unanswered: None };
        let mut outgoing = Some(DeviceFrame::Hello(Box::new(hello)));
        loop {
            if let Some(frame) = outgoing
                && channel.to_gateway.send(frame).await.is_err()
            {
                return Ok(());
            }
            outgoing = tokio::select! {
                frame = channel.from_gateway.recv() => match frame {
                    Some(GatewayFrame::Error(error)) if error.code.closes_socket() => return Err(error),
                    Some(frame) => robot.take(frame, self.pace),
                    None => return Ok(()),
                },
                turn = when_due(&mut robot.thinking) => Some(robot.answer(turn)),
                play = when_due(&mut robot.speaking) => {
                    on_played(&play);
                    Some(DeviceFrame::Played(Played { play_id: play.play_id, error: None }))
                }
            };
        }
    }
}

impl Running {
    fn take(&mut self, frame: GatewayFrame, pace: Pace) -> Option<DeviceFrame> {
        match frame {
            GatewayFrame::Invite(invite) => return Some(channel::accept(invite)),
            GatewayFrame::Joined(joined) => self.ghost.see(&joined.summary.active_participants),
            GatewayFrame::Summary { summary, .. } => self.ghost.see(&summary.active_participants),
            GatewayFrame::Event { event } => {
                self.ghost.hear(&event);
                self.actor.hear(&event);
            }
            GatewayFrame::Turn(turn) => self.thinking = Some((Instant::now() + pace.thinking, *turn)),
            GatewayFrame::Play(play) => self.speaking = Some((Instant::now() + pace.speaking, play)),
            GatewayFrame::Ack { event_id, request_id, request_state, .. } => {
                let draft = self.unanswered.take_if(|draft| draft.event_id == event_id)?;
                self.actor.follow(draft.content.as_str()?, request_id.zip(request_state));
                self.ghost.said(draft.content.as_str()?);
            }
            GatewayFrame::Cancel(cancel) => {
                self.thinking.take_if(|(_, turn)| cancel.decision_id.as_ref() == Some(&turn.decision.decision_id));
                self.speaking.take_if(|(_, play)| cancel.play_id.as_ref() == Some(&play.play_id));
            }
            _ => {}
        }
        None
    }

    fn answer(&mut self, turn: Turn) -> DeviceFrame {
        let draft = self.actor.reply(&turn).unwrap_or_else(|| self.ghost.reply(&turn)).into_draft(turn);
        self.unanswered = Some(draft.clone());
        DeviceFrame::Event { event: Box::new(draft) }
    }
}

/// Takes what is in `slot` once its time has come.
async fn when_due<T>(slot: &mut Option<(Instant, T)>) -> T {
    let Some((due, _)) = slot else { return std::future::pending().await };
    sleep_until(*due).await;
    slot.take().expect("nothing else can empty it meanwhile").1
}
