//! The way of the room's news, of commands, and of changes in who is there.

use stackchan_protocol::{
    Act, AgentId, Aside, CancelReason, Charter, ConversationEvent, EventId, EventKey, FromRoom, HostDecision, Language,
    ParticipantId, ParticipantKind, ParticipantRef, Phase, ProtocolError, RoomView, StackChanAgentCard, Text, text,
};

use super::Conversation;
use crate::{
    Actor, Control, Effect, Entry, Objection,
    announcer::{briefing_of, send_joined},
    asides, claims,
    commands::{
        chat::{self, Typed, Wish},
        deeds, obey,
    },
    corrections, deletion,
    host::{addressing, course::Cause, topics::Topics},
    membership,
    replies::reply,
    rules::{follow_ups, heard_moves, vetting},
    signs,
    status::Overview,
    step::Step,
    unheard,
};

impl Conversation {
    pub(super) fn hear_room(&mut self, step: &mut Step, news: FromRoom, age: Option<u64>) {
        let Self { scene, host, .. } = self;
        let is_fresh = signs::note_arrival(scene, &mut host.course, step.now, &news, age);
        match news {
            FromRoom::View { view } => self.see_room(step, *view),
            // A request's card is for people's eyes, and a person's reaction for the robot's.
            FromRoom::Event { event, .. } if event.notice && event.event_id.request().is_some() => {}
            FromRoom::Event { event, venue: None } if event.act == Act::Reaction => {
                if is_fresh {
                    self.voice.show_feedback(scene, step, &event);
                }
            }
            FromRoom::Event { mut event, venue } => {
                event.conversation_id = scene.id().clone();
                event.age_ms = age;
                event.late = (host.course.is_over() && event.is_line()) || (host.course.has_ended() && !event.notice);
                event.history = !is_fresh || scene.clock.has_expired(&event, step.now, step.now);
                self.vet_and_hear(step, *event, venue.as_ref());
            }
            FromRoom::Decision { mut decision } => {
                decision.conversation_id = scene.id().clone();
                self.hear_decision(step, *decision, is_fresh, age.is_none());
            }
            FromRoom::Command { by, is_moderator, is_admin, text, mentioned, event_id } => {
                let actor = match (is_moderator, is_admin) {
                    (true, _) => Actor::Moderator,
                    (false, true) => Actor::Admin,
                    (false, false) => Actor::Person,
                };
                let typed = Typed { by: vetting::as_known(scene, &by, None), actor, text, mentioned, event_id };
                if is_fresh { self.obey_person(step, &typed) } else { self.obey_person_late(step, &typed) }
            }
            FromRoom::Redacted { sender, event_id } => self.redact(step, &EventKey { sender, event_id }),
            FromRoom::Invited { agent, .. } => membership::readmit(scene, host, step, agent),
            FromRoom::Alive { venue, alive } => signs::hear_alive(scene, host, step.now, &venue, &alive, is_fresh),
        }
    }

    pub(super) fn hear_aside(&mut self, step: &mut Step, venue: &ParticipantId, aside: Aside, age: u64) {
        let Self { scene, host, .. } = self;
        if let Aside::Private { mut event } = aside {
            event.age_ms = Some(age);
            asides::hear_private(scene, step, venue, *event);
        } else if let Aside::Hand { agent } = &aside {
            let is_of_that_venue = scene.roster.get(agent).is_some_and(|member| member.venue_host() == Some(venue));
            if is_of_that_venue && scene.venues.is_home() && age <= signs::FRESH {
                host.raise_hand(scene, step, agent);
            }
        } else if let Aside::Brief { seat, brief } = aside
            && scene.venues.home() == Some(venue)
            && !scene.terms.has_own_charter()
        {
            scene.terms.note_brief(seat, brief);
            let charter = scene.terms.with_briefs(scene.charter().clone());
            self.adopt_charter(step, charter);
        }
    }

    pub(super) fn obey(
        &mut self,
        step: &mut Step,
        actor: Actor,
        person: Option<&ParticipantRef>,
        control: Control,
    ) -> Result<(), Objection> {
        let deed = deeds::describe(&self.scene, &self.voice, person, &control);
        let event = self.steering(actor).obey(step, person, control)?;
        if let Some(deed) = deed {
            deeds::record(&self.scene, step, &deed);
        }
        if let Some(event) = event {
            self.commit(step, event.clone());
            self.host.call_on_next_party(&self.scene, &event);
        }
        Ok(())
    }

    pub(super) fn resume(&mut self, step: &mut Step, card: StackChanAgentCard, has_rebooted: bool) {
        let agent = card.agent_id.clone();
        if has_rebooted {
            self.voice.give_up_on(&self.scene, step, &agent);
        }
        self.announcer.forget_grant(&agent);
        membership::resume(&mut self.scene, &mut self.host, step, card);
        self.floor.repeat(&self.scene, step, &agent);
    }

    /// The venue's own charter has been edited.
    pub(super) fn amend(&mut self, step: &mut Step, charter: Charter) {
        let is_public_news = charter.public() != self.scene.charter().public();
        if charter.topics != self.scene.charter().topics && self.host.topics.current().is_none() {
            self.host.topics = Topics::new(&charter);
        }
        self.scene.terms.own_the_charter();
        self.adopt_charter(step, charter);
        if is_public_news && !self.host.course.has_ended() {
            self.commit_notice(step, &text!("host-amended"));
        }
    }

    pub(super) fn redact(&mut self, step: &mut Step, key: &EventKey) {
        deletion::take_out_of_record(&self.scene, step, key);
        self.voice.retract(&self.scene, step, key);
        deletion::have_all_forget(&mut self.scene, step, key);
        // A summary may quote it.
        self.announcer.forget_summary();
        if self.host.forget_line(&self.scene, key) {
            self.abandon_turn(step, CancelReason::Redacted);
            self.host.course.owe_a_decision(Cause::TurnEnded);
        }
    }

    pub(super) fn hear_edit(&mut self, step: &mut Step, mut line: ConversationEvent) {
        addressing::complete_targets(&self.scene, &self.host.turns, &mut line);
        corrections::correct_digest(&mut self.scene, &line);
        let speaker = self.host.correct_line(&mut self.scene, &line);
        let waits = self.host.people().waiting().any(|waiting| waiting.event.key() == line.key());
        corrections::tell_anew(&self.scene, step, &line, !waits);
        // An answer that has begun to sound is an answer.
        if let Some(agent) = speaker.and_then(|speaker| speaker.local_agent())
            && self.live.is_none()
        {
            self.fail_turn_of(step, &agent, CancelReason::PersonSpoke);
        }
    }

    pub(super) fn hear_transcript(&mut self, step: &mut Step, mut line: ConversationEvent) {
        addressing::complete_targets(&self.scene, &self.host.turns, &mut line);
        if self.scene.venues.is_home() {
            let notice = corrections::transcript_notice(&self.scene, step, &line);
            reply(&mut self.scene, step, notice);
        }
        if self.host.course.is_over() {
            return self.unheard.note_late(&line);
        }
        corrections::tell_anew(&self.scene, step, &line, line.history);
        if !line.history {
            self.yield_to(step, &line);
            self.take_effect(step, &line);
        }
    }

    pub(super) fn tell(&mut self, step: &mut Step, words: &Text, about: Option<EventId>) {
        if about.is_none() || self.replies.allow_one(&self.scene, step.now) {
            // The robots may speak another language than the person who is told.
            let of_a_person = self
                .scene
                .recent
                .lines()
                .map(|line| &line.event)
                .find(|line| line.sender.kind == ParticipantKind::Person);
            let used = of_a_person.and_then(ConversationEvent::text).map(Language::of);
            let language = self.scene.charter().language.or(used).unwrap_or_else(|| self.scene.language());
            let mut notice = self.scene.new_notice(step, &Text::verbatim(words.in_language(language)));
            notice.quotes = about;
            reply(&mut self.scene, step, notice);
        }
    }

    /// Takes every agent of this venue out, for a venue that leaves the room.
    pub(super) fn close(&mut self, step: &mut Step) {
        self.scene.roster.forget_guests(|_| true);
        self.put_out(step, Vec::new(), true);
        // It was its own choice, so it may come back.
        self.scene.roster.put_out(Vec::new(), false);
        self.voice.cut_all(&self.scene, step, CancelReason::Ended);
        step.shells.set_waiting(self.scene.id(), false);
    }

    pub(super) fn expire_lease(&mut self, step: &mut Step) -> bool {
        let Some(agent) = membership::lapsed(&self.scene, step) else { return false };
        self.remove(step, &agent);
        true
    }

    pub(super) fn weigh_changed_claims(&mut self, step: &mut Step) -> bool {
        let has_changed = self.scene.roster.take_change();
        if has_changed {
            self.weigh_claims(step);
        }
        has_changed
    }

    pub(super) fn watch_venues(&mut self, step: &mut Step) -> bool {
        let Self { scene, host, floor, voice, .. } = self;
        if scene.venues.hosting() {
            host.watch_speaker(scene, step, voice.air(scene))
        } else {
            floor.held_since().is_none() && signs::watch_home(scene, &mut host.course, step)
        }
    }

    pub(super) fn watch_deadlines(&mut self, step: &mut Step) -> bool {
        let scene = &mut self.scene;
        if !scene.requests.next_deadline().is_some_and(|due| step.reached(scene.clock.on_own_clock(due))) {
            return false;
        }
        let Some(request) = scene.requests.pass_deadline() else { return false };
        let notice = follow_ups::overdue_notice(scene, &request);
        step.push(Effect::StoreRequest(request));
        if let Some(notice) = notice
            && !self.host.course.has_ended()
        {
            self.commit_notice(step, &notice);
        }
        true
    }

    pub(super) fn tell_unheard(&mut self, step: &mut Step) -> bool {
        let Some(notice) =
            self.unheard.notice_due(&self.scene, step, self.host.course.has_ended(), self.host.people().waiting())
        else {
            return false;
        };
        self.commit_notice(step, &notice);
        true
    }

    pub(super) fn tell_let_down(&mut self, step: &mut Step) -> bool {
        let Some((question, speaker)) = self.host.take_let_down() else { return false };
        if self.scene.venues.hosting() {
            let notice = unheard::apology(&self.scene, step, &question, &speaker);
            self.commit(step, notice);
        }
        true
    }

    pub(super) fn overview(&self) -> Overview<'_> {
        Overview { scene: &self.scene, host: &self.host, voice: &self.voice }
    }

    fn vet_and_hear(&mut self, step: &mut Step, mut event: ConversationEvent, venue: Option<&ParticipantId>) {
        vetting::vet(&self.scene, &mut event, venue);
        addressing::complete_targets(&self.scene, &self.host.turns, &mut event);
        if event.sender.kind == ParticipantKind::Agent && event.is_line() && !event.history && !event.late {
            event.history = !self.host.lets_speak(&self.scene, &event);
        }
        heard_moves::weigh_move(&mut self.scene, step, &mut event, venue);
        self.hear_event(step, &event, venue);
        if !event.late {
            self.follow_up_move(step, &event);
        }
    }

    fn hear_decision(&mut self, step: &mut Step, decision: HostDecision, is_fresh: bool, may_be_awaited: bool) {
        step.record(Entry::Decision { decision: Box::new(decision.clone()) });
        if self.scene.venues.is_home() {
            return;
        }
        if !self.host.course.note_decision_of_home(&decision.decision_id) {
            if is_fresh {
                self.host.hear_overtaken(&mut self.scene, &decision);
            }
            return;
        }
        if let Some(holders) = &decision.seat_holders {
            self.host.course.drop_result_unless(|judge| holders.values().any(|holder| holder == judge));
            if self.scene.seating.hear_home(holders.clone()) {
                self.weigh_claims(step);
            }
        }
        let stops_the_talk = matches!(decision.phase, Phase::Resting | Phase::Paused | Phase::Ended);
        if is_fresh || (stops_the_talk && decision.selected_speaker.is_none()) {
            self.scene.venues.stand_down();
            return self.adopt(step, decision);
        }
        if self.scene.venues.standing_in() {
            return;
        }
        self.abandon_turn(step, CancelReason::NewerDecision);
        self.enter_phase(step, &decision);
        // A restart on the way took its age, so the home may still be waiting for this turn.
        if may_be_awaited && let Some(agent) = decision.selected_speaker.and_then(|speaker| speaker.id.local_agent()) {
            self.report_failure(step, &agent, decision.decision_id, CancelReason::Restarted);
        }
    }

    fn see_room(&mut self, step: &mut Step, view: RoomView) {
        self.put_out(step, view.removed, view.shut_out);
        if view.shut_out {
            return;
        }
        self.scene.pace.set_venues(view.venues);
        if !self.scene.terms.has_own_charter() {
            let shown = view.charter.map(|charter| charter.charter().clone());
            let shown = shown.unwrap_or_else(|| Charter::open(self.scene.id().clone()));
            self.adopt_charter(step, self.scene.terms.with_briefs(shown));
            if !self.scene.charter().members.is_empty() {
                self.host.course.await_seats();
            }
        }
        if let Some(home) = view.host.filter(|home| self.scene.venues.home() != Some(home)) {
            self.abandon_turn(step, CancelReason::NewerDecision);
            self.scene.venues.change_home(step.now, home);
            self.scene.seating.change_home(self.scene.terms.charter());
            self.host.course.set_due((self.host.course.phase() != Phase::Waiting).then_some(Cause::Reminder));
        }
        self.scene.roster.set_people(view.people);
        membership::follow_room(&mut self.scene, &mut self.host, step, view.agents);
    }

    /// An agent whose seat has gone leaves. One whose briefing has changed gets it anew.
    fn adopt_charter(&mut self, step: &mut Step, charter: Charter) {
        if charter == *self.scene.charter() {
            return;
        }
        let briefed: Vec<_> = self
            .scene
            .roster
            .local()
            .map(|member| (member.card.agent_id.clone(), briefing_of(&self.scene, member)))
            .collect();
        self.scene.terms.adopt(charter);
        self.scene.roster.note_change();
        for (agent, briefing) in briefed {
            let Some(member) = self.scene.roster.agent(&agent) else { continue };
            if member.seat.is_some() && self.scene.seat_of(member).is_none() {
                self.expel(step, &agent, membership::removed());
            } else if member.online && briefing != briefing_of(&self.scene, member) {
                send_joined(&self.scene, &self.host, step, &agent);
            }
        }
    }

    fn put_out(&mut self, step: &mut Step, agents: Vec<AgentId>, whole_venue: bool) {
        let roster = &mut self.scene.roster;
        roster.put_out(agents, whole_venue);
        let members = roster.local().map(|member| member.card.agent_id.clone());
        for agent in members.filter(|agent| roster.is_barred(agent)).collect::<Vec<_>>() {
            self.expel(step, &agent, membership::removed());
        }
    }

    fn weigh_claims(&mut self, step: &mut Step) {
        while let Some(agent) = self.scene.seating.displaced(&self.scene.roster).cloned() {
            self.expel(step, &agent, membership::displaced());
        }
        claims::review(&mut self.scene, &mut self.host.course);
        if !self.host.course.has_ended() {
            claims::ask_for_a_yes(&mut self.scene, &mut self.replies, step);
        }
    }

    fn expel(&mut self, step: &mut Step, agent: &AgentId, why: ProtocolError) {
        self.remove(step, agent);
        step.refuse(agent, why);
    }

    fn obey_person(&mut self, step: &mut Step, typed: &Typed) {
        let language = typed.language(&self.scene);
        let wish = typed.wish(&self.overview(), step.now);
        let is_a_summary = matches!(wish, Wish::Summary(_));
        let outcome = match wish {
            Wish::Nothing => Ok(None),
            Wish::Reply(answer) | Wish::Summary(answer) => Ok(Some(answer)),
            Wish::Ask(line) => self.ask_for_person(step, typed, &line),
            Wish::MoveHost(venue) => {
                signs::move_host(&mut self.scene, step, venue);
                Ok(None)
            }
            Wish::Steer(control, answer) => self.obey(step, typed.actor, Some(&typed.by), control).map(|()| answer),
        };
        if let Some(answer) = outcome.unwrap_or_else(|why| Some(chat::refusal(&why)))
            && self.may_answer(step, typed)
        {
            let mut notice = self.scene.new_notice(step, &Text::verbatim(answer.in_language(language)));
            notice.quotes.clone_from(&typed.event_id);
            if is_a_summary {
                notice.event_id = EventId::of_summary(&notice.event_id);
            }
            reply(&mut self.scene, step, notice);
        }
    }

    /// Of old commands only a move of the host still counts, since the other venues have followed it.
    fn obey_person_late(&mut self, step: &mut Step, typed: &Typed) {
        if let Wish::MoveHost(venue) = typed.wish(&self.overview(), step.now) {
            signs::move_host(&mut self.scene, step, venue);
            self.scene.venues.set_asked_to_host_at(None);
        }
    }

    fn ask_for_person(
        &mut self,
        step: &mut Step,
        typed: &Typed,
        line: &ConversationEvent,
    ) -> Result<Option<Text>, Objection> {
        self.hear_event(step, line, None);
        if !self.may_answer(step, typed) {
            return Ok(None);
        }
        let opening = obey::request_for(&self.scene, step, line)?;
        let id = opening.request.as_ref().and_then(|request| request.id.clone());
        self.commit(step, opening);
        Ok(id.and_then(|id| chat::asked(&self.scene, &id, &line.targets[0])))
    }

    fn may_answer(&mut self, step: &Step, typed: &Typed) -> bool {
        self.scene.venues.is_home() && (typed.actor != Actor::Person || self.replies.allow_one(&self.scene, step.now))
    }
}
