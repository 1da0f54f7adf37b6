//! Trying a robot out: it says one line that belongs to no conversation.

use stackchan_conversation::{Input, Millis, speech_time};
use stackchan_protocol::{
    AgentId, Cancel, CancelReason, ConversationId, Emotion, GatewayFrame, Language, Play, PlayId, Played, React,
    Reaction, Text, shorten, text,
};

use super::{ids::you, venue::Venue};
use crate::denial::{Denial, Outcome};
/// How long a trial waits for the line in hand, and for its own beyond the estimate.
const PATIENCE: Millis = 20_000;
const MOST_CHARS: usize = 100;

/// One at a time.
#[derive(Default)]
pub(super) struct Trials(Option<Trial>);

struct Trial {
    agent: AgentId,
    play: Play,
    has_begun: bool,
    gives_up_at: Millis,
    outcome: Outcome,
}

impl Trials {
    pub(super) fn wake_at(&self) -> Option<Millis> {
        self.0.as_ref().map(|trial| trial.gives_up_at)
    }

    pub(super) fn is_sounding(&self) -> bool {
        self.0.as_ref().is_some_and(|trial| trial.has_begun)
    }

    pub(super) fn begin(&mut self, venue: &mut Venue, agent: AgentId, text: Option<String>, outcome: Outcome) {
        let play = match self.line_for(venue, &agent, text) {
            Ok(play) => play,
            Err(why) => return drop(outcome.send(Err(Denial::refused(why)))),
        };
        venue.talks.set_on_trial(Some(agent.clone()));
        self.0 = Some(Trial { agent, play, has_begun: false, gives_up_at: venue.now() + PATIENCE, outcome });
    }

    /// It takes the next silence of the robot's conversations, so that it is heard over nobody.
    pub(super) fn run(&mut self, venue: &mut Venue) {
        let Some(trial) = &mut self.0 else { return };
        if venue.devices.paired(&trial.agent).is_none() {
            return self.end(venue, Err(text!("trial-dropped-out")));
        }
        if venue.now() >= trial.gives_up_at {
            let why = if trial.has_begun { text!("trial-never-finished") } else { text!("trial-other-speaking") };
            return self.cut(venue, CancelReason::Timeout, why);
        }
        let its_own = venue.talks.of_agent(&trial.agent);
        let shells = venue.talks.shells();
        if trial.has_begun || shells.conversations().any(|id| shells.has_one_voice() || its_own.contains(id)) {
            return;
        }
        trial.has_begun = true;
        trial.gives_up_at = venue.now() + PATIENCE + speech_time(&trial.play.text);
        let nod = React {
            conversation_id: trial.play.conversation_id.clone(),
            reaction: Reaction::Nod,
            toward: trial.play.speaker.clone(),
            yaw_degrees: 0,
        };
        venue.send_to_agent(&trial.agent, GatewayFrame::React(nod));
        venue.send_to_agent(&trial.agent, GatewayFrame::Play(trial.play.clone()));
    }

    pub(super) fn note_played(&mut self, venue: &mut Venue, agent: &AgentId, played: &Played) {
        if self.0.as_ref().is_some_and(|trial| trial.agent == *agent && trial.play.play_id == played.play_id) {
            let failure =
                |why: &String| Err(text!("trial-failed", why = shorten(why, 300).replace(char::is_control, " ")));
            self.end(venue, played.error.as_ref().map_or(Ok(()), failure));
        }
    }

    pub(super) fn cut(&mut self, venue: &mut Venue, reason: CancelReason, why: Text) {
        if let Some(Trial { agent, play, has_begun: true, .. }) = &self.0 {
            let cancel = Cancel {
                conversation_id: play.conversation_id.clone(),
                decision_id: None,
                event_id: None,
                play_id: Some(play.play_id.clone()),
                reason,
            };
            venue.send_to_agent(agent, GatewayFrame::Cancel(cancel));
        }
        self.end(venue, Err(why));
    }

    fn line_for(&self, venue: &Venue, agent: &AgentId, text: Option<String>) -> Result<Play, Text> {
        let card = venue.card_of(agent).ok_or_else(|| text!("trial-not-connected", agent))?;
        if !card.capabilities.shell {
            return Err(text!("trial-no-shell", agent));
        }
        if venue.is_silenced() {
            return Err(text!("trial-silenced"));
        }
        if let Some(trial) = &self.0 {
            return Err(text!("trial-busy", agent = trial.agent));
        }
        let name = &card.display_name;
        let greeting = || text!("test-greeting", name).in_language(Language::of(name));
        let text = text.unwrap_or_else(greeting).replace(char::is_control, " ");
        if text.trim().is_empty() || text.chars().count() > MOST_CHARS {
            return Err(text!("trial-length", most = MOST_CHARS));
        }
        let outside = || "test".parse::<ConversationId>().expect("it is a valid id");
        Ok(Play {
            conversation_id: venue.talks.of_agent(agent).into_iter().next().unwrap_or_else(outside),
            play_id: PlayId::new(rand::random(), 0),
            text,
            emotion: Emotion::Happy,
            speaker: you(&card),
            already_sounding: false,
        })
    }

    fn end(&mut self, venue: &mut Venue, result: Result<(), Text>) {
        let Some(Trial { agent, outcome, .. }) = self.0.take() else { return };
        venue.talks.set_on_trial(None);
        venue.feed_talks_of(&agent, &Input::Tick);
        let _ = outcome.send(result.map_err(Denial::refused));
    }
}
