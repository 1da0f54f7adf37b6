//! Sound that belongs to no one conversation: the stop button, the trial of a robot, and whether anything is sounding.

use stackchan_conversation::{Input, Millis, speech_time};
use stackchan_protocol::{
    AgentId, Cancel, CancelReason, ConversationId, Emotion, GatewayFrame, Language, Play, PlayId, Played, React,
    Reaction, shorten,
};

use super::{Engine, Outcome, greeting::you};
use crate::api::{ApiError, ApiErrorCode};

/// How long a trial waits for the line in hand, and for its own beyond the estimate.
const PATIENCE: Millis = 20_000;
const MOST_CHARS: usize = 100;

pub(super) struct Sound {
    pub(super) is_silenced: bool,
    trial: Option<Trial>,
    /// As the devices that listen were last told.
    is_sounding: bool,
}

struct Trial {
    agent: AgentId,
    play: Play,
    has_begun: bool,
    gives_up_at: Millis,
    outcome: Outcome,
}

impl Sound {
    pub(super) fn new(is_silenced: bool) -> Self {
        Self { is_silenced, trial: None, is_sounding: false }
    }

    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.trial.as_ref().map(|trial| trial.gives_up_at)
    }

    pub(super) fn frame(&self) -> GatewayFrame {
        GatewayFrame::Sounding { sounding: self.is_sounding }
    }
}

impl Engine {
    pub(super) fn silence(&mut self, on: bool) {
        if std::mem::replace(&mut self.sound.is_silenced, on) == on {
            return;
        }
        self.data.set_silenced(&mut self.batch, on);
        self.talks.ids().iter().for_each(|id| self.feed(id, Input::Silence { on }));
        self.cut_trial(CancelReason::Stopped, "the operator has silenced the venue");
    }

    pub(super) fn begin_trial(&mut self, agent: AgentId, text: Option<String>, outcome: Outcome) {
        let play = match self.trial_line(&agent, text) {
            Ok(play) => play,
            Err(why) => return drop(outcome.send(Err(ApiError::new(ApiErrorCode::Refused, why)))),
        };
        self.talks.shells.on_trial = Some(agent.clone());
        self.sound.trial = Some(Trial { agent, play, has_begun: false, gives_up_at: self.now() + PATIENCE, outcome });
    }

    /// It takes the next silence of the robot's conversations, so that it is heard over nobody.
    pub(super) fn run_trial(&mut self) {
        let Some(trial) = &self.sound.trial else { return };
        let (now, agent, play) = (self.now(), trial.agent.clone(), trial.play.clone());
        if self.devices.paired(&agent).is_none() {
            return self.end_trial(Err("it dropped out before it had finished".to_owned()));
        }
        if now >= trial.gives_up_at {
            let why =
                if trial.has_begun { "it never said that it had finished" } else { "another robot is still speaking" };
            return self.cut_trial(CancelReason::Timeout, why);
        }
        let its_own = self.talks.of_agent(&agent);
        if trial.has_begun || self.talks.shells.conversations().any(|id| its_own.contains(id)) {
            return;
        }
        let gives_up_at = now + PATIENCE + speech_time(&play.text);
        self.sound.trial.iter_mut().for_each(|trial| (trial.has_begun, trial.gives_up_at) = (true, gives_up_at));
        let (conversation_id, toward) = (play.conversation_id.clone(), play.speaker.clone());
        self.send_to_agent(
            &agent,
            GatewayFrame::React(React { conversation_id, reaction: Reaction::Nod, toward, yaw_degrees: 0 }),
        );
        self.send_to_agent(&agent, GatewayFrame::Play(play));
    }

    pub(super) fn note_trial_played(&mut self, agent: &AgentId, played: &Played) {
        if self.sound.trial.as_ref().is_some_and(|trial| trial.agent == *agent && trial.play.play_id == played.play_id)
        {
            let failure =
                |why: &String| Err(format!("it could not speak: {}", shorten(why, 300).replace(char::is_control, " ")));
            self.end_trial(played.error.as_ref().map_or(Ok(()), failure));
        }
    }

    pub(super) fn cut_trial(&mut self, reason: CancelReason, why: &str) {
        if let Some(trial) = self.sound.trial.as_ref().filter(|trial| trial.has_begun) {
            let (conversation_id, play_id) = (trial.play.conversation_id.clone(), Some(trial.play.play_id.clone()));
            let cancel = Cancel { conversation_id, decision_id: None, event_id: None, play_id, reason };
            self.send_to_agent(&trial.agent.clone(), GatewayFrame::Cancel(cancel));
        }
        self.end_trial(Err(why.to_owned()));
    }

    pub(super) fn tell_listeners(&mut self) {
        let is_sounding = self.talks.shells.conversations().next().is_some()
            || self.sound.trial.as_ref().is_some_and(|trial| trial.has_begun);
        if std::mem::replace(&mut self.sound.is_sounding, is_sounding) == is_sounding {
            return;
        }
        let listeners =
            self.devices.by_agent.values().filter(|it| it.card.capabilities.listens && it.pending.is_none());
        for outlet in listeners.map(|device| device.outlet.clone()).collect::<Vec<_>>() {
            self.send(&outlet, self.sound.frame());
        }
    }

    fn trial_line(&self, agent: &AgentId, text: Option<String>) -> Result<Play, String> {
        let card = self.devices.paired(agent).map(|_| self.card_of(agent));
        let card = card.ok_or_else(|| format!("{agent} is not connected, or waits for `robots approve`"))?;
        if !card.capabilities.shell {
            return Err(format!("{agent} has no shell, so there is nothing to hear"));
        }
        if self.sound.is_silenced {
            return Err("the venue is silenced; `silence --off` lifts that".to_owned());
        }
        if let Some(trial) = &self.sound.trial {
            return Err(format!("{} is being tested; wait for it", trial.agent));
        }
        let name = &card.display_name;
        let greeting =
            || Language::of(name).pick(format!("こんにちは、{name}です。"), format!("Hello, this is {name}."));
        let text = text.unwrap_or_else(greeting).replace(char::is_control, " ");
        if text.trim().is_empty() || text.chars().count() > MOST_CHARS {
            return Err(format!("give 1 to {MOST_CHARS} characters to say"));
        }
        let outside = || "test".parse::<ConversationId>().expect("it is a valid id");
        Ok(Play {
            conversation_id: self.talks.of_agent(agent).into_iter().next().unwrap_or_else(outside),
            play_id: PlayId::new(rand::random(), 0),
            text,
            emotion: Emotion::Happy,
            speaker: you(&card),
            already_sounding: false,
        })
    }

    fn end_trial(&mut self, result: Result<(), String>) {
        let Some(Trial { agent, outcome, .. }) = self.sound.trial.take() else { return };
        self.talks.shells.on_trial = None;
        self.feed_talks_of(&agent, &Input::Tick);
        let _ = outcome.send(result.map_err(|why| ApiError::new(ApiErrorCode::Refused, why)));
    }
}
