//! The screens that show the talk, and the one of them that voices it.

use std::{collections::HashMap, sync::Arc};

use stackchan_conversation::{Audience, Caption, Cue, Millis};
use stackchan_protocol::{ConversationId, ParticipantId, limits, text};
use tokio::sync::mpsc;

use super::{
    backlog::Backlog,
    pending::Pending,
    robots::Robots,
    talks::{Talk, Talks},
};
use crate::{
    Speech,
    api::{ApiErrorCode, StageChange, StageStatus},
    connection::ConnectionId,
    data::{Data, StageSettings, Widget},
    denial::Denial,
    pairing::token_hash,
    screen::{Scene, ToScreen, Viewer},
};
const MOST_SCREENS: usize = 16;
const MOST_PHONES: usize = 128;
const MOST_WATCHERS: usize = 16;
/// Speakers who keep their voice.
const MOST_CAST: usize = 256;
/// How often a screen that let a line run out gets its sound back by itself.
const CHANCES: u8 = 3;
/// A browser's speech may take this long to begin.
const BROWSER_DELAY: u64 = 2_000;

pub(super) struct Stage {
    settings: StageSettings,
    can_speak: bool,
    screens: HashMap<ConnectionId, Screen>,
    /// Those with their sound on. The last one voices.
    with_sound: Vec<ConnectionId>,
    /// What the conversation on stage was last told, and for which screen.
    told: Option<(ConversationId, Audience, Option<ConnectionId>)>,
    cast: Vec<ParticipantId>,
    backlog: Backlog,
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

/// What conversations must be told of their audience: before the screens get the new scene, and after.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Shift {
    pub(super) before: Option<(ConversationId, Audience)>,
    pub(super) after: Option<(ConversationId, Audience)>,
}

impl Stage {
    pub(super) fn new(settings: StageSettings, can_speak: bool) -> Self {
        Self {
            settings,
            can_speak,
            screens: HashMap::new(),
            with_sound: Vec::new(),
            told: None,
            cast: Vec::new(),
            backlog: Backlog::default(),
        }
    }

    pub(super) fn set_can_speak(&mut self, can_speak: bool) {
        self.can_speak = can_speak;
    }

    pub(super) fn is_watched(&self) -> bool {
        !self.screens.is_empty()
    }

    /// The one in the QR code, unless visitors are shut out.
    pub(super) fn pass(&self) -> Option<&str> {
        self.settings.open_pass()
    }

    /// The operator's choice, or else the first. A room that people opened by an invitation is never shown.
    pub(super) fn staged<'a>(&self, talks: &'a Talks) -> Option<&'a Talk> {
        let chosen = self.settings.conversation.as_ref().and_then(|id| talks.get(id));
        chosen.into_iter().chain(talks.iter()).find(|talk| !talk.is_by_invitation())
    }

    pub(super) fn status(&self, talks: &Talks) -> StageStatus {
        StageStatus {
            conversation: self.staged(talks).map(|talk| talk.id().clone()),
            screens: self.at_the_venue(),
            has_sound: self.voicer().is_some(),
            phones: self.count(Viewer::Visitor),
            visitors: self.settings.admits_visitors,
            links_mark: token_hash(&self.settings.key)[..8].to_owned(),
        }
    }

    /// The conversation for which this screen voices.
    pub(super) fn voiced_by(&self, id: ConnectionId) -> Option<ConversationId> {
        self.told.clone().filter(|(.., voicer)| *voicer == Some(id)).map(|(talk, ..)| talk)
    }

    /// Its conversation must be one that may be shown. Returns whether the visitors have to go.
    pub(super) fn change(&mut self, data: &Data, pending: &mut Pending, change: StageChange) -> bool {
        let settings = &mut self.settings;
        settings.conversation = change.conversation.or(settings.conversation.take());
        settings.admits_visitors = change.visitors.unwrap_or(settings.admits_visitors);
        if change.renew_key {
            let renewed = StageSettings::new();
            settings.key = renewed.key;
            settings.pass = renewed.pass;
            settings.widget = settings.widget.take().map(|old| Widget::of(old.conversation));
        }
        data.set_stage(pending.batch(), settings);
        let drops_visitors = change.renew_key || !settings.admits_visitors;
        self.shut_out(pending, |viewer| match viewer {
            Viewer::Operator => false,
            Viewer::Stage | Viewer::Watcher => change.renew_key,
            Viewer::Visitor => drops_visitors,
        });
        drops_visitors
    }

    /// Returns the one that it replaces.
    pub(super) fn set_widget(&mut self, data: &Data, pending: &mut Pending, widget: Option<Widget>) -> Option<Widget> {
        let before = std::mem::replace(&mut self.settings.widget, widget);
        data.set_stage(pending.batch(), &self.settings);
        self.shut_out(pending, |viewer| viewer == Viewer::Watcher);
        before
    }

    fn shut_out(&mut self, pending: &mut Pending, is_meant: impl Fn(Viewer) -> bool) {
        for id in Vec::from_iter(self.screens.iter().filter(|(_, it)| is_meant(it.viewer)).map(|(id, _)| *id)) {
            let is_closed = self.screens[&id].viewer == Viewer::Visitor && !self.settings.admits_visitors;
            self.tell(
                pending,
                id,
                ToScreen::ShutOut(if is_closed { Denial::closed_to_visitors() } else { Denial::old_link() }),
            );
            self.remove(id);
        }
    }

    pub(super) fn take_off(&mut self, data: &Data, pending: &mut Pending, closed: &ConversationId) {
        self.told.take_if(|(told, ..)| told == closed);
        if self.settings.conversation.take_if(|chosen| chosen == closed).is_some() {
            data.set_stage(pending.batch(), &self.settings);
        }
    }

    pub(super) fn add(
        &mut self,
        id: ConnectionId,
        viewer: Viewer,
        frames: mpsc::Sender<ToScreen>,
    ) -> Result<(), Denial> {
        let (count, most) = match viewer {
            Viewer::Visitor => (self.count(viewer), MOST_PHONES),
            Viewer::Watcher => (self.count(viewer), MOST_WATCHERS),
            Viewer::Operator | Viewer::Stage => (self.at_the_venue(), MOST_SCREENS),
        };
        if count >= most {
            return Err(Denial::new(ApiErrorCode::Unavailable, text!("refusal-most-watching", most)));
        }
        self.screens.insert(
            id,
            Screen { viewer, frames, prefers_own_voices: false, is_suspended: false, chances: CHANCES, shown: None },
        );
        Ok(())
    }

    pub(super) fn remove(&mut self, id: ConnectionId) {
        self.screens.remove(&id);
        self.with_sound.retain(|other| *other != id);
    }

    pub(super) fn set_sound(&mut self, id: ConnectionId, on: bool, own_voices: bool) {
        let Some(screen) = self.screens.get_mut(&id).filter(|it| matches!(it.viewer, Viewer::Operator | Viewer::Stage))
        else {
            return;
        };
        screen.prefers_own_voices = own_voices;
        screen.is_suspended = false;
        screen.chances = CHANCES;
        self.with_sound.retain(|other| *other != id);
        if on {
            self.with_sound.push(id);
        }
    }

    pub(super) fn note_alive(&mut self, id: ConnectionId) {
        if let Some(screen) = self.screens.get_mut(&id).filter(|it| it.is_suspended && it.chances > 0) {
            screen.is_suspended = false;
            screen.chances -= 1;
            self.with_sound.insert(0, id);
        }
    }

    /// `None` if the conversation on stage knows already who is watching.
    pub(super) fn shift(&mut self, staged: Option<&ConversationId>) -> Option<Shift> {
        let due = staged.map(|id| (id.clone(), self.audience(), self.voicer()));
        if due == self.told {
            return None;
        }
        let before = match (std::mem::replace(&mut self.told, due.clone()), &due) {
            (None, _) => None,
            (Some((id, _, voicer)), Some((next, _, next_voicer))) if id == *next && voicer == *next_voicer => None,
            // A line that one screen has begun cannot be finished by another.
            (Some((id, audience, _)), Some((next, ..))) if id == *next => Some((id, audience.min(Audience::Screen))),
            (Some((id, ..)), _) => Some((id, Audience::Absent)),
        };
        Some(Shift { before, after: due.map(|(id, audience, _)| (id, audience)) })
    }

    /// To each screen that has another.
    pub(super) fn show(&mut self, pending: &mut Pending, scene: Scene) {
        let for_watchers = Arc::new(scene.for_watchers_of(self.in_widget()));
        let scene = Arc::new(scene);
        let voicer = self.voicer();
        let mut behind = Vec::new();
        for (id, screen) in &mut self.screens {
            let scene = if screen.viewer == Viewer::Watcher { &for_watchers } else { &scene };
            let due = Some((scene.clone(), voicer == Some(*id)));
            if std::mem::replace(&mut screen.shown, due.clone()) != due {
                behind.push((*id, scene.clone()));
            }
        }
        for (id, scene) in behind {
            self.tell(pending, id, ToScreen::Scene { scene, is_voicing: voicer == Some(id) });
        }
    }

    /// The conversation whose lines may be shown: the one on stage, unless it is silenced.
    pub(super) fn follow(&mut self, shown: Option<&ConversationId>) {
        self.backlog.follow(shown);
    }

    /// For a screen that has just got its first scene.
    pub(super) fn recap(&mut self, pending: &mut Pending, now: Millis, id: ConnectionId) {
        let may_see = self.screens.get(&id).is_some_and(|screen| self.shows_lines_to(screen));
        self.tell(pending, id, ToScreen::Recap(if may_see { self.backlog.recap(now) } else { Vec::new() }));
    }

    fn shows_lines_to(&self, screen: &Screen) -> bool {
        screen.viewer != Viewer::Watcher || self.backlog.shown() == self.in_widget()
    }

    pub(super) fn cue(&mut self, pending: &mut Pending, robots: &Robots, now: Millis, cue: Cue) {
        if self.backlog.shown().is_none() && matches!(cue, Cue::Begin { .. } | Cue::Show { .. } | Cue::React(..)) {
            return;
        }
        let voicer = self.voicer();
        let speech = match &cue {
            Cue::GivenUp => return self.suspend_voicer(),
            Cue::Prepare(line) | Cue::Begin { line, is_voiced: true, .. } if self.uses_gateway_speech() => {
                Some(self.speech_for(robots, line))
            }
            _ => None,
        };
        let cue = Arc::new(cue);
        self.backlog.note(now, &cue);
        let told = self.screens.iter().filter(|(_, screen)| self.shows_lines_to(screen));
        for id in Vec::from_iter(told.map(|(id, _)| *id)) {
            let is_voicing = voicer == Some(id);
            let speech = if is_voicing { speech.clone() } else { None };
            self.tell(pending, id, ToScreen::Cue { cue: cue.clone(), is_voicing, speech });
        }
    }

    fn suspend_voicer(&mut self) {
        tracing::warn!("the stage did not finish a line in time, so it is not asked to voice until it shows life");
        if let Some(screen) = self.with_sound.pop().and_then(|id| self.screens.get_mut(&id)) {
            screen.is_suspended = true;
        }
        if let Some((_, audience, _)) = &mut self.told {
            *audience = Audience::Screen;
        }
    }

    /// Each speaker gets a voice after those of the venue's robots.
    fn speech_for(&mut self, robots: &Robots, line: &Caption) -> Speech {
        let text = line.reading.as_ref().unwrap_or(&line.text).clone();
        let id = &line.speaker.id;
        if let Some(own) = id.local_agent().and_then(|agent| robots.find(&agent)) {
            return Speech { text, voice: own.voice, number: own.number };
        }
        if !self.cast.contains(id) && self.cast.len() < MOST_CAST {
            self.cast.push(id.clone());
        }
        Speech { text, voice: None, number: robots.count() + self.cast.iter().take_while(|other| *other != id).count() }
    }

    /// The engine never waits for a screen. One that has fallen behind is dropped.
    fn tell(&mut self, pending: &mut Pending, id: ConnectionId, frame: ToScreen) {
        match self.screens.get(&id).and_then(|screen| screen.frames.clone().try_reserve_owned().ok()) {
            Some(room) => pending.after_commit(|| drop(room.send(frame))),
            None => self.remove(id),
        }
    }

    fn voicer(&self) -> Option<ConnectionId> {
        self.with_sound.last().copied()
    }

    fn uses_gateway_speech(&self) -> bool {
        self.can_speak && self.voicer().and_then(|id| self.screens.get(&id)).is_some_and(|it| !it.prefers_own_voices)
    }

    fn count(&self, viewer: Viewer) -> usize {
        self.screens.values().filter(|screen| screen.viewer == viewer).count()
    }

    fn at_the_venue(&self) -> usize {
        self.count(Viewer::Operator) + self.count(Viewer::Stage)
    }

    fn in_widget(&self) -> Option<&ConversationId> {
        self.settings.widget.as_ref().map(|widget| &widget.conversation)
    }

    fn audience(&self) -> Audience {
        match self.voicer() {
            Some(_) if self.uses_gateway_speech() => Audience::Voice { delay: BROWSER_DELAY + limits::PREPARE_MS },
            Some(_) => Audience::Voice { delay: BROWSER_DELAY },
            None if self.at_the_venue() > 0 => Audience::Screen,
            // Also with nobody, since a screen that comes is told what it has missed.
            None => Audience::Phones,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_screen_that_takes_the_sound_over_first_frees_the_line_of_the_first() {
        let mut stage = Stage::new(StageSettings::new(), false);
        let lobby: ConversationId = "lobby".parse().unwrap();
        let voiced = Some((lobby.clone(), Audience::Voice { delay: BROWSER_DELAY }));
        let shifts = [(); 2].map(|()| {
            let screen = ConnectionId::next();
            stage.add(screen, Viewer::Stage, mpsc::channel(1).0).unwrap();
            stage.set_sound(screen, true, false);
            stage.shift(Some(&lobby)).unwrap()
        });
        assert_eq!(
            shifts,
            [
                Shift { before: None, after: voiced.clone() },
                Shift { before: Some((lobby.clone(), Audience::Screen)), after: voiced }
            ]
        );
        assert_eq!(stage.shift(Some(&lobby)), None);
    }
}
