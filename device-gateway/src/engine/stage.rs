//! The screens that show the talk, and the one of them that voices it.

use std::{collections::HashMap, sync::Arc};

use stackchan_conversation::{Audience, Caption, Cue, Input};
use stackchan_protocol::{ConversationId, HostType, Language, ParticipantId, Phase, PlayId, limits};
use tokio::sync::mpsc;

use super::{ConnectionId, Engine, invitations::is_by_invitation, talks::Talk, visitors::is_visitor};
use crate::{
    Speech,
    api::{ApiError, ApiErrorCode, StageChange, StageStatus},
    data::StageSettings,
    pages::{Face, Scene, ToScreen, Viewer},
};

const MOST_SCREENS: usize = 16;
const MOST_PHONES: usize = 128;
/// Speakers who keep their voice.
const MOST_CAST: usize = 256;
/// How often a screen that let a line run out gets its sound back by itself.
const CHANCES: u8 = 3;
/// A browser's speech may take this long to begin.
const BROWSER_DELAY: u64 = 2_000;

pub(super) struct Stage {
    pub(super) settings: StageSettings,
    can_speak: bool,
    screens: HashMap<ConnectionId, Screen>,
    /// Those with their sound on. The last one voices.
    with_sound: Vec<ConnectionId>,
    /// What the conversation on stage was last told, and for which screen.
    told: Option<(ConversationId, Audience, Option<ConnectionId>)>,
    cast: Vec<ParticipantId>,
}

struct Screen {
    viewer: Viewer,
    frames: mpsc::Sender<ToScreen>,
    prefers_own_voices: bool,
    /// It let a line run out, and voices again once it shows life.
    is_suspended: bool,
    chances: u8,
    shown: Option<(Arc<Scene>, bool)>,
}

impl Stage {
    pub(super) fn new(settings: StageSettings, can_speak: bool) -> Self {
        Self { settings, can_speak, screens: HashMap::new(), with_sound: Vec::new(), told: None, cast: Vec::new() }
    }

    pub(super) fn is_watched(&self) -> bool {
        !self.screens.is_empty()
    }

    fn voicer(&self) -> Option<ConnectionId> {
        self.with_sound.last().copied()
    }

    fn uses_gateway_speech(&self) -> bool {
        self.can_speak && self.voicer().and_then(|id| self.screens.get(&id)).is_some_and(|it| !it.prefers_own_voices)
    }

    fn phones(&self) -> usize {
        self.screens.values().filter(|screen| screen.viewer == Viewer::Visitor).count()
    }

    fn audience(&self) -> Audience {
        match self.voicer() {
            Some(_) if self.uses_gateway_speech() => Audience::Voice { delay: BROWSER_DELAY + limits::PREPARE_MS },
            Some(_) => Audience::Voice { delay: BROWSER_DELAY },
            None if self.screens.len() > self.phones() => Audience::Screen,
            None if self.is_watched() => Audience::Phones,
            None => Audience::Absent,
        }
    }

    fn remove(&mut self, id: ConnectionId) {
        self.screens.remove(&id);
        self.with_sound.retain(|other| *other != id);
    }
}

impl Engine {
    /// The operator's choice, or else the first. A room that people opened by an invitation is never shown.
    pub(super) fn staged(&self) -> Option<&Talk> {
        let chosen = self.stage.settings.conversation.as_ref().and_then(|id| self.talks.get(id));
        chosen.into_iter().chain(self.talks.iter()).find(|talk| !is_by_invitation(talk))
    }

    pub(super) fn take_off_stage(&mut self, closed: &ConversationId) {
        self.stage.told.take_if(|(told, ..)| told == closed);
        if self.stage.settings.conversation.take_if(|chosen| chosen == closed).is_some() {
            self.data.set_stage(&mut self.batch, &self.stage.settings);
        }
    }

    pub(super) fn stage_status(&self) -> StageStatus {
        StageStatus {
            conversation: self.staged().map(|talk| talk.conversation.id().clone()),
            screens: self.stage.screens.len() - self.stage.phones(),
            has_sound: self.stage.voicer().is_some(),
            phones: self.stage.phones(),
            visitors: self.stage.settings.admits_visitors,
        }
    }

    pub(super) fn set_stage(&mut self, change: StageChange) -> Result<(), ApiError> {
        if let Some(id) = change.conversation {
            let id = self.running(Some(id))?;
            if self.talks.get(&id).is_some_and(is_by_invitation) {
                let why =
                    format!("{id} is a room that people invited a robot to, and may be private; `follow` it first");
                return Err(ApiError::new(ApiErrorCode::Refused, why));
            }
            self.stage.settings.conversation = Some(id);
        }
        let settings = &mut self.stage.settings;
        settings.admits_visitors = change.visitors.unwrap_or(settings.admits_visitors);
        if change.renew_key {
            let StageSettings { key, pass, .. } = StageSettings::new();
            (settings.key, settings.pass) = (key, pass);
        }
        self.data.set_stage(&mut self.batch, settings);
        let drops_visitors = change.renew_key || !settings.admits_visitors;
        let is_shut_out = |screen: &Screen| match screen.viewer {
            Viewer::Operator => false,
            Viewer::Stage => change.renew_key,
            Viewer::Visitor => drops_visitors,
        };
        for id in Vec::from_iter(self.stage.screens.iter().filter(|(_, it)| is_shut_out(it)).map(|(id, _)| *id)) {
            self.tell_screen(id, ToScreen::ShutOut);
            self.stage.remove(id);
        }
        if drops_visitors {
            self.dismiss_visitors();
        }
        Ok(())
    }

    pub(crate) fn add_screen(
        &mut self,
        id: ConnectionId,
        viewer: Viewer,
        frames: mpsc::Sender<ToScreen>,
    ) -> Result<(), ApiError> {
        let (phones, all) = (self.stage.phones(), self.stage.screens.len());
        let (count, most) =
            if viewer == Viewer::Visitor { (phones, MOST_PHONES) } else { (all - phones, MOST_SCREENS) };
        if count >= most {
            return Err(ApiError::new(ApiErrorCode::Unavailable, format!("{most} are watching already")));
        }
        let screen =
            Screen { viewer, frames, prefers_own_voices: false, is_suspended: false, chances: CHANCES, shown: None };
        self.stage.screens.insert(id, screen);
        self.run_stage();
        Ok(())
    }

    pub(crate) fn drop_screen(&mut self, id: ConnectionId) {
        self.stage.remove(id);
        self.run_stage();
    }

    pub(crate) fn set_sound(&mut self, id: ConnectionId, on: bool, own_voices: bool) {
        let Some(screen) = self.stage.screens.get_mut(&id).filter(|it| it.viewer != Viewer::Visitor) else { return };
        (screen.prefers_own_voices, screen.is_suspended, screen.chances) = (own_voices, false, CHANCES);
        self.stage.with_sound.retain(|other| *other != id);
        self.stage.with_sound.extend(on.then_some(id));
        self.run_stage();
    }

    pub(crate) fn note_screen_alive(&mut self, id: ConnectionId) {
        if let Some(screen) = self.stage.screens.get_mut(&id).filter(|it| it.is_suspended && it.chances > 0) {
            (screen.is_suspended, screen.chances) = (false, screen.chances - 1);
            self.stage.with_sound.insert(0, id);
        }
    }

    pub(crate) fn note_voiced(&mut self, id: ConnectionId, play_id: PlayId) {
        if let Some((talk, ..)) = self.stage.told.clone().filter(|(.., voicer)| *voicer == Some(id)) {
            self.feed(&talk, Input::StagePlayed { play_id });
        }
    }

    /// Tells the conversation who is watching, and the screens what has changed.
    pub(super) fn run_stage(&mut self) {
        let staged = self.staged().filter(|_| self.stage.is_watched()).map(|talk| talk.conversation.id().clone());
        let due = staged.map(|id| (id, self.stage.audience(), self.stage.voicer()));
        if due != self.stage.told {
            // A line that one screen has begun cannot be finished by another.
            if let Some((id, audience, voicer)) = std::mem::replace(&mut self.stage.told, due.clone()) {
                match due.as_ref().filter(|(next, ..)| *next == id) {
                    None => self.feed(&id, Input::Stage { audience: Audience::Absent }),
                    Some((.., next)) if *next == voicer => {}
                    Some(_) => self.feed(&id, Input::Stage { audience: audience.min(Audience::Screen) }),
                }
            }
            self.show_scene();
            due.into_iter().for_each(|(id, audience, _)| self.feed(&id, Input::Stage { audience }));
        }
        self.show_scene();
    }

    pub(super) fn cue_stage(&mut self, cue: Cue) {
        let voicer = self.stage.voicer();
        let speech = match &cue {
            Cue::GivenUp => {
                tracing::warn!(
                    "the stage did not finish a line in time, so it is not asked to voice until it shows life"
                );
                voicer.and_then(|id| self.stage.screens.get_mut(&id)).into_iter().for_each(|it| it.is_suspended = true);
                self.stage.told.iter_mut().for_each(|(_, audience, _)| *audience = Audience::Screen);
                return self.stage.with_sound.retain(|id| Some(*id) != voicer);
            }
            Cue::Prepare(line) | Cue::Begin { line, is_voiced: true, .. } if self.stage.uses_gateway_speech() => {
                Some(self.speech_for(line))
            }
            _ => None,
        };
        // So that a speaker who has just come has a face by the time of their line.
        self.show_scene();
        let cue = Arc::new(cue);
        for id in Vec::from_iter(self.stage.screens.keys().copied()) {
            let is_voicing = voicer == Some(id);
            let speech = speech.clone().filter(|_| is_voicing);
            self.tell_screen(id, ToScreen::Cue { cue: cue.clone(), is_voicing, speech });
        }
    }

    /// Each speaker gets a voice after those of the venue's robots.
    fn speech_for(&mut self, line: &Caption) -> Speech {
        let (text, id, cast) = (line.text.clone(), &line.speaker.id, &mut self.stage.cast);
        if let Some(own) = id.local_agent().and_then(|agent| self.robots.find(&agent)) {
            return Speech { text, voice: own.voice, number: own.number };
        }
        if !cast.contains(id) && cast.len() < MOST_CAST {
            cast.push(id.clone());
        }
        Speech { text, voice: None, number: self.robots.count() + cast.iter().take_while(|other| *other != id).count() }
    }

    fn show_scene(&mut self) {
        if !self.stage.is_watched() {
            return;
        }
        let (scene, voicer) = (Arc::new(self.scene()), self.stage.voicer());
        let mut behind = Vec::new();
        for (id, screen) in &mut self.stage.screens {
            let due = Some((scene.clone(), voicer == Some(*id)));
            if std::mem::replace(&mut screen.shown, due.clone()) != due {
                behind.push(*id);
            }
        }
        for id in behind {
            self.tell_screen(id, ToScreen::Scene { scene: scene.clone(), is_voicing: voicer == Some(id) });
        }
    }

    fn scene(&self) -> Scene {
        let talk = self.staged().map(|talk| &talk.conversation);
        let status = talk.map(|talk| talk.status());
        let faces = status.iter().flat_map(|status| &status.agents).map(|agent| Face {
            participant: talk.map_or_else(|| agent.participant.clone(), |talk| talk.as_shown(&agent.participant)),
            venue: agent.venue.clone().unwrap_or_else(|| self.venue.to_string()),
            state: agent.state,
            has_shell: agent.has_shell,
            is_visitor: agent.participant.id.local_agent().is_some_and(|agent| is_visitor(&agent)),
        });
        Scene {
            venue: self.venue.to_string(),
            participants: faces.collect(),
            conversation: talk.map(|talk| talk.id().clone()),
            language: talk.map_or(Language::En, |talk| talk.language()),
            phase: talk.map_or(Phase::Waiting, |talk| talk.phase()),
            silenced: self.sound.is_silenced || status.as_ref().is_some_and(|status| status.hushed),
            thinking: talk.and_then(|talk| talk.thinker()).cloned(),
            has_system_voice: status.as_ref().is_some_and(|status| status.host_type == HostType::SystemVoice),
            purpose: status.as_ref().and_then(|status| status.purpose.clone()),
            topic: status.and_then(|status| status.topic),
            pass: self.stage.settings.open_pass().map(str::to_owned),
        }
    }

    /// The engine never waits for a screen. One that has fallen behind is dropped.
    fn tell_screen(&mut self, id: ConnectionId, frame: ToScreen) {
        match self.stage.screens.get(&id).and_then(|screen| screen.frames.clone().try_reserve_owned().ok()) {
            Some(room) => self.after_commit(|| drop(room.send(frame))),
            None => self.stage.remove(id),
        }
    }
}
