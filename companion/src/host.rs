//! Feeds the conversation, and turns its effects into what the page must do.

use std::time::{Duration, SystemTime};

use stackchan_conversation::{Conversation, Effect, Input, Meeting, Setup, Shakes, Shells};
use stackchan_protocol::{
    AgentId, Charter, ConversationId, DeviceFrame, Draft, ErrorCode, EventKey, GatewayFrame, Hello, HostHint,
    HostRuntime, Invite, ParticipantKind, ParticipantRef, ProtocolError, StackChanAgentCard, text,
};

use crate::{
    calls::{Frame, Greeted, HangUp, Happening, Kept, LentTurn, LinkId, Opening, Outcome, Time},
    links::{Arrival, Links},
    record::{Recorded, event_in},
};

/// The end of the record that a conversation is told of as it picks up again.
const RECALLED: usize = 200;

pub(crate) struct Host {
    conversation: Conversation,
    shells: Shells,
    links: Links,
    shakes: Shakes,
    recorded: Recorded,
    kept: Kept,
    /// What the robots that listen were last told.
    is_sounding: bool,
    /// Of the call in hand.
    time: Time,
    outcome: Outcome,
}

impl Host {
    pub(crate) fn open(opening: Opening) -> (Self, Outcome) {
        let Opening { time, id, language, host_mark, boot_mark, kept, records } = opening;
        let mut charter = Charter::open(id.clone());
        charter.language = Some(language);
        charter.host.runtime = Some(HostRuntime::Companion);
        let setup = Setup { id, charter: Some(charter), host_mark, boot_mark };
        let last_records = &records[records.len().saturating_sub(RECALLED)..];
        let last_events = Vec::from_iter(last_records.iter().filter_map(|record| event_in(&record.entry).cloned()));
        let (conversation, effects) = match kept.clone() {
            Some(Kept { snapshot, requests }) => {
                Conversation::restore(setup, time.now, snapshot, &last_events, requests)
            }
            None => (Conversation::new(setup, time.now), Vec::new()),
        };
        let mut host = Self {
            conversation,
            shells: Shells::default(),
            links: Links::default(),
            shakes: Shakes::default(),
            recorded: Recorded::of(&records),
            kept: kept.unwrap_or_default(),
            is_sounding: false,
            time,
            outcome: Outcome::default(),
        };
        host.conversation.set_wall_clock(time.now, time.unix_ms);
        host.carry_out(effects);
        for key in host.kept.snapshot.unanswered() {
            let asked = records.iter().find(|record| event_in(&record.entry).is_some_and(|event| event.key() == key));
            if let Some((record, line)) = asked.zip(host.recorded.event(&key).cloned()) {
                host.feed(Input::Unanswered { line: Box::new(line), age: time.unix_ms.saturating_sub(record.unix_ms) });
            }
        }
        let outcome = host.finish();
        (host, outcome)
    }

    pub(crate) fn step(&mut self, time: Time, happening: Happening) -> Outcome {
        self.time = time;
        self.conversation.set_wall_clock(time.now, time.unix_ms);
        match happening {
            Happening::Opened { link, code } => self.links.open(link, code),
            Happening::Received { link, text } => self.receive(link, &text),
            Happening::Closed { link } => self.close(link),
            Happening::Dismissed { agent } => self.feed(Input::Removed { agent }),
            Happening::Thought { agent, draft } => self.feed(Input::Draft { agent, draft }),
            Happening::Steered { control, language } => {
                match self.conversation.command(time.now, &mut self.shells, control) {
                    Ok(effects) => self.carry_out(effects),
                    Err(why) => self.outcome.refusal = Some(why.text().on_a_page(language)),
                }
            }
            Happening::Tick => self.feed(Input::Tick),
        }
        self.shakes.take_due(time.now).into_iter().for_each(|meeting| self.introduce(meeting));
        self.finish()
    }

    fn receive(&mut self, link: LinkId, text: &str) {
        match self.links.take(self.time.now, link, text) {
            Arrival::Nothing => {}
            Arrival::Answer(text) => self.outcome.frames.push(Frame { link, text, answer_within: None }),
            Arrival::Greeting { hello, has_rebooted } => self.welcome(link, *hello, has_rebooted),
            Arrival::Frame(agent, frame) => {
                if let Err(why) = self.take(agent.clone(), frame) {
                    self.send(&agent, GatewayFrame::Error(why));
                }
            }
            Arrival::Parting(why) => {
                self.outcome.hang_ups.push(HangUp { link, why });
                self.close(link);
            }
        }
    }

    fn close(&mut self, link: LinkId) {
        if let Some(agent) = self.links.close(link) {
            self.shakes.forget(&agent);
            self.feed(Input::Disconnected { agent });
        }
    }

    /// Its holder has dialled it, so it needs no other admission.
    fn welcome(&mut self, link: LinkId, Hello { card, session_nonce, .. }: Hello, has_rebooted: bool) {
        let agent = &card.agent_id;
        let robot = ParticipantRef { id: agent.into(), name: card.display_name.clone(), kind: ParticipantKind::Agent };
        self.send(agent, GatewayFrame::Welcome { session_nonce, you: robot.clone() });
        self.outcome.greeted.push(Greeted { link, robot, has_own_ghost: card.capabilities.has_ghost() });
        if card.capabilities.listens {
            self.send(agent, GatewayFrame::Sounding { sounding: self.is_sounding });
        }
        self.feed(Input::Connected { card: with_a_ghost(&card), has_rebooted });
        if !self.conversation.has_member(agent) {
            self.invite(agent);
        }
    }

    fn invite(&mut self, agent: &AgentId) {
        let (host_type, host_runtime) = self.conversation.host_kind();
        let expires_in_ms = self.conversation.charter().limits.invite_ms;
        let expires_at = SystemTime::UNIX_EPOCH + Duration::from_millis(self.time.unix_ms + expires_in_ms);
        let invite = Invite {
            conversation_id: self.conversation.id().clone(),
            host_hint: HostHint { host_type, host_runtime },
            requested_role: "guest".to_owned(),
            seat: None,
            capability_grant: self.conversation.offered_grant(None),
            expires_at: humantime::format_rfc3339_seconds(expires_at).to_string(),
            expires_in_ms,
        };
        self.send(agent, GatewayFrame::Invite(invite));
    }

    fn take(&mut self, agent: AgentId, frame: DeviceFrame) -> Result<(), ProtocolError> {
        let input = match frame {
            DeviceFrame::Join(join) if join.conversation_id != *self.conversation.id() => {
                return Err(unknown_conversation(&join.conversation_id));
            }
            DeviceFrame::Join(join) => {
                self.links.card_of(&agent).map(|card| Input::Join { card: with_a_ghost(card), seat: join.seat })
            }
            DeviceFrame::Event { event } => match self.earlier(&agent, &event)? {
                None => Some(Input::Draft { agent, draft: event }),
                Some(ack) => {
                    self.send(&agent, ack);
                    None
                }
            },
            // It may have crossed the `ack` of a line that was closed early.
            DeviceFrame::Partial { event } => {
                matches!(self.earlier(&agent, &event), Ok(None)).then_some(Input::Partial { agent, draft: event })
            }
            DeviceFrame::Played(played) => Some(Input::Played { agent, play_id: played.play_id }),
            DeviceFrame::Prepared { prepare_id } => Some(Input::Prepared { agent, prepare_id }),
            DeviceFrame::Hearing => Some(Input::Hearing { agent }),
            DeviceFrame::Heard(heard) => Some(Input::Heard { agent, heard }),
            DeviceFrame::RaiseHand { .. } => Some(Input::RaiseHand { agent }),
            DeviceFrame::Shake(shake) => {
                if let Err(reason) = self.shakes.add(self.time.now, agent.clone(), shake) {
                    self.send(&agent, GatewayFrame::NotMet { reason });
                }
                None
            }
            _ => None,
        };
        input.into_iter().for_each(|input| self.feed(input));
        Ok(())
    }

    /// The `ack` that the draft has had before, if it is in the record.
    fn earlier(&self, agent: &AgentId, draft: &Draft) -> Result<Option<GatewayFrame>, ProtocolError> {
        let id = &draft.conversation_id;
        if id != self.conversation.id() {
            return Err(unknown_conversation(id).about_event(&draft.event_id));
        }
        match self.recorded.event(&EventKey { sender: agent.into(), event_id: draft.event_id.clone() }) {
            Some(event) if !draft.repeats(event) => {
                Err(ProtocolError::event_id_reused().in_conversation(id).about_event(&draft.event_id))
            }
            event => Ok(event.map(GatewayFrame::ack)),
        }
    }

    fn introduce(&mut self, meeting: Meeting) {
        let group = match meeting {
            Meeting::Missed(agent, reason) => return self.send(&agent, GatewayFrame::NotMet { reason }),
            Meeting::Of(group) => group,
        };
        let cards = Vec::from_iter(group.iter().filter_map(|agent| Some(self.links.card_of(agent)?.public())));
        for agent in &group {
            let partners = cards.iter().filter(|card| card.agent_id != *agent).cloned().collect();
            self.send(agent, GatewayFrame::Met { conversation_id: self.conversation.id().clone(), partners });
            self.invite(agent);
        }
        let names = Vec::from_iter(cards.iter().map(|card| card.display_name.as_str())).join(", ");
        self.feed(Input::Deed { words: text!("deed-met", names) });
    }

    fn feed(&mut self, input: Input) {
        let effects = self.conversation.handle(self.time.now, &mut self.shells, input);
        self.carry_out(effects);
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Record(entry) => self.outcome.records.push(self.recorded.append(self.time.unix_ms, entry)),
                Effect::Send { agent, frame } => self.send(&agent, frame),
                Effect::Invite(agent) => self.invite(&agent),
                Effect::StoreRequest(request) => {
                    let requests = &mut self.outcome.kept.get_or_insert_with(|| self.kept.clone()).requests;
                    requests.retain(|other| other.id != request.id);
                    requests.push(request);
                }
                // It has no room, no stage and no second conversation, and deletes only whole talks.
                Effect::Publish(_)
                | Effect::Alive(_)
                | Effect::Thinking(_)
                | Effect::Redact(_)
                | Effect::ShellFreed(_)
                | Effect::Stage(_) => {}
            }
        }
    }

    fn send(&mut self, agent: &AgentId, frame: GatewayFrame) {
        let borrows_a_ghost = self.links.card_of(agent).is_some_and(|card| !card.capabilities.has_ghost());
        match frame {
            GatewayFrame::Turn(turn) if borrows_a_ghost => {
                self.outcome.turns.push(LentTurn { agent: agent.clone(), turn })
            }
            GatewayFrame::Ack { .. } if borrows_a_ghost => {}
            frame => self.outcome.frames.extend(self.links.addressed(agent, &frame)),
        }
    }

    fn finish(&mut self) -> Outcome {
        let sounding = self.shells.conversations().next().is_some();
        if std::mem::replace(&mut self.is_sounding, sounding) != sounding {
            let listeners = self.links.cards().filter(|card| card.capabilities.listens);
            let told =
                listeners.filter_map(|card| self.links.addressed(&card.agent_id, &GatewayFrame::Sounding { sounding }));
            self.outcome.frames.extend(told);
        }
        let mut outcome = std::mem::take(&mut self.outcome);
        let requests = outcome.kept.take().map_or_else(|| self.kept.requests.clone(), |kept| kept.requests);
        let kept = Kept { snapshot: self.conversation.snapshot(), requests };
        if kept != self.kept {
            self.kept = kept.clone();
            outcome.kept = Some(kept);
        }
        outcome.status = Some(self.conversation.status());
        outcome.wake_at = self.conversation.wake_at().into_iter().chain(self.shakes.wake_at()).min();
        outcome
    }
}

/// The page thinks for a robot that is only a shell.
fn with_a_ghost(card: &StackChanAgentCard) -> Box<StackChanAgentCard> {
    let mut card = card.clone();
    if !card.capabilities.has_ghost() {
        card.capabilities.ghost = Some(true);
        card.capabilities.speaks_as_it_answers = false;
        card.capabilities.bids = false;
    }
    Box::new(card)
}

fn unknown_conversation(id: &ConversationId) -> ProtocolError {
    ProtocolError::because(ErrorCode::UnknownConversation, text!("refusal-unknown-conversation", id))
        .in_conversation(id)
}
