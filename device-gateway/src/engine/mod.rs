//! The one task that owns a venue's state. It takes messages in groups, puts what they change on disk with one
//! flush, and only then lets anything out.
//!
//! The `Engine` passes each message to one of the `handlers`. They work through the `venue`, which feeds the
//! conversations and routes their effects. Every other file here is a part with its own state.

mod admission;
mod backlog;
mod courier;
mod desk;
mod devices;
mod doors;
mod ghosts;
mod handlers;
mod ids;
mod index;
mod invitations;
mod meetings;
mod minds;
mod pending;
mod privacy;
mod robots;
mod scene;
mod seats;
mod signatures;
mod stage;
mod stored_seat;
mod talks;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trial;
mod uplink;
mod venue;
mod visitors;
mod voice_mail;

use std::{collections::BTreeMap, net::IpAddr, sync::Arc};

use stackchan_conversation::{Asker as Visitor, Control, Input, Question};
use stackchan_link::{FullGatewayEnd, Incoming, Welcome};
use stackchan_protocol::{
    AgentId, Charter, ConversationId, DeviceFrame, EventId, EventKey, RequestId, StackChanAgentCard, Text, VenueName,
    text,
};

use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use self::{
    admission::Admission,
    handlers::{
        fitting, frames, greeting, guests, hosting, lane, meeting, memories, moving, people, questions, rooms, startup,
        status, steering,
    },
    pending::Held,
    robots::Robots,
    stage::Stage,
    trial::Trials,
    uplink::{Knock, LinkKit},
    venue::Venue,
    visitors::Visitors,
};
pub(crate) use self::{handlers::greeting::Caller, stored_seat::StoredSeat};
use crate::{
    Config, Error, Fittings,
    api::{
        Asker, Command, GhostUse, OpenLink, Page, PhoneRecord, Request, RobotMemory, RobotSettings, SeatCommand,
        Steered, TracedRequest, VenueStatus, Visit, agent_in,
    },
    connection::ConnectionId,
    data::{Data, Widget},
    denial::{Denial, Outcome},
    line::Line,
    phone_record,
    recollection::{Recalled, Ticket},
    screen::{FromScreen, ToScreen, Viewer},
    transcript::{Transcript, unix_ms},
};
/// Messages that share one flush.
const GROUP: usize = 64;

pub(crate) enum Message {
    Hello(Box<Caller>),
    Frame(ConnectionId, DeviceFrame),
    Closed(ConnectionId),
    LinkUp(Line, Welcome),
    LinkDown(String),
    FromLink(Incoming<FullGatewayEnd>),
    Command(Request<Command>, Outcome),
    Seat(Box<SeatCommand>, seats::Reply),
    /// Reads or changes the venue's state, and returns what to do once that is on disk.
    Act(Box<dyn FnOnce(&mut Engine) -> Held + Send>),
}

type ReadCharter = Box<dyn Fn(&str) -> Result<Charter, Text> + Send + Sync>;

pub(crate) struct Engine {
    venue: Venue,
    admission: Admission,
    visitors: Visitors,
    trials: Trials,
    link_kit: LinkKit,
    knocks: mpsc::Receiver<Knock>,
    read_charter: ReadCharter,
}

/// Reads the venue's state as it is on disk. `None` once the engine has stopped.
pub(crate) async fn look<T: Send + 'static>(
    engine: &mpsc::Sender<Message>,
    look: impl FnOnce(&Engine) -> T + Send + 'static,
) -> Option<T> {
    act(engine, |engine| look(engine)).await
}

/// Changes it, and returns once that is on disk.
pub(crate) async fn act<T: Send + 'static>(
    engine: &mpsc::Sender<Message>,
    act: impl FnOnce(&mut Engine) -> T + Send + 'static,
) -> Option<T> {
    let (reply, replied) = oneshot::channel();
    let message = Message::Act(Box::new(|engine| {
        let outcome = act(engine);
        Box::new(|| drop(reply.send(outcome)))
    }));
    engine.send(message).await.ok()?;
    replied.await.ok()
}

impl Engine {
    /// Also returns the conversations that it has opened from memory.
    pub(crate) fn open(data: Arc<Data>, config: &Config) -> Result<(Self, Vec<String>), Error> {
        let (knocked, knocks) = mpsc::channel(GROUP);
        let admission = Admission::open(data.clone(), config.join_code.clone())?;
        let robots = Robots::open(&data, config.offer.clone())?;
        let stage = Stage::new(data.stage()?, config.pages.speak.is_some());
        let link_kit = LinkKit { permissions: config.permissions.clone(), knocked };
        let uplink = config.link.is_some().then(|| link_kit.make(data.clone()));
        let mut venue = Venue::new(data, config.venue.clone(), robots, stage, uplink)?;
        let remembered = startup::open_configured(&mut venue, config)?;
        let read_charter = config.pages.read_charter;
        let visitors = Visitors::open(&mut venue);
        venue.apply()?;
        Ok((
            Self {
                venue,
                admission,
                visitors,
                trials: Trials::default(),
                link_kit,
                knocks,
                read_charter: Box::new(move |text| read_charter(text).map_err(Text::verbatim)),
            },
            remembered,
        ))
    }

    pub(crate) async fn run(
        mut self,
        messages: &mut mpsc::Receiver<Message>,
        shutdown: CancellationToken,
    ) -> stackchan_store::Result<()> {
        let mut group = Vec::new();
        loop {
            let wake_at = [
                self.venue.talks.next_wake(),
                self.trials.wake_at(),
                self.visitors.wake_at(),
                self.venue.courier.wake_at(),
                self.venue.meetings.wake_at(),
            ]
            .into_iter()
            .flatten()
            .min();
            let wake = self.venue.instant_of(wake_at.unwrap_or(0));
            tokio::select! {
                _ = messages.recv_many(&mut group, GROUP) => {}
                Some(knock) = self.knocks.recv() => rooms::take_knock(&mut self.venue, knock)?,
                Some(done) = self.venue.voice_mail.next_transcribed() => people::take_transcribed(&mut self.venue, done)?,
                () = tokio::time::sleep_until(wake.into()), if wake_at.is_some() => {}
                () = shutdown.cancelled() => return Ok(()),
            }
            self.take(group.drain(..)).await?;
        }
    }

    /// Handles a group and what is due, and commits.
    async fn take(&mut self, group: impl Iterator<Item = Message>) -> stackchan_store::Result<()> {
        for message in group {
            self.handle(message)?;
            self.venue.apply()?;
        }
        let Self { venue, admission, visitors, trials, .. } = self;
        meeting::run(venue, admission);
        venue.talks.due(venue.now()).iter().for_each(|id| venue.feed(id, Input::Tick));
        handlers::seats::excuse_lapsed(venue);
        trials.run(venue);
        visitors.expire(venue);
        moving::bring_visitors_along(venue, visitors);
        venue.run_stage();
        venue.talks.wake_next_to_sound(venue.now());
        let is_sounding = venue.talks.shells().conversations().next().is_some() || trials.is_sounding();
        venue.devices.tell_listeners(&mut venue.pending, is_sounding);
        venue.apply()?;
        lane::send_due(venue)?;
        venue.pending.commit(&venue.data.store).await
    }

    fn handle(&mut self, message: Message) -> stackchan_store::Result<()> {
        let Self { venue, admission, visitors, trials, .. } = self;
        match message {
            Message::Hello(caller) => greeting::greet(venue, admission, visitors, *caller)?,
            Message::Frame(connection, frame) => frames::take(venue, trials, connection, frame)?,
            Message::Closed(connection) => greeting::disconnect(venue, visitors, connection),
            Message::LinkUp(line, welcome) => rooms::link_up(venue, line, welcome),
            Message::LinkDown(why) => rooms::link_down(venue, why),
            Message::FromLink(incoming) => rooms::take(venue, incoming)?,
            Message::Command(request, outcome) => self.command(request, outcome),
            Message::Seat(command, reply) => handlers::seats::obey(venue, *command, reply),
            Message::Act(act) => {
                let let_out = act(self);
                self.venue.pending.after_commit(let_out);
            }
        }
        Ok(())
    }

    fn command(&mut self, request: Request<Command>, outcome: Outcome) {
        let Self { venue, admission, visitors, trials, read_charter, .. } = self;
        let result = match request.body {
            _ if request.asker != Asker::Operator => Err(Denial::for_the_operator()),
            Command::Control { .. }
            | Command::Seat(_)
            | Command::Ask(_)
            | Command::AskAs { .. }
            | Command::Delete(_)
            | Command::ImportRecord(_)
            | Command::MakeLink { .. }
            | Command::AddWidget { .. }
            | Command::Transcribe { .. }
            | Command::RevokeWidget => {
                unreachable!("the API sends these in their own ways")
            }

            Command::Approve { agent, change } => handlers::robots::approve(venue, admission, &agent, change),
            Command::AddRobot { agent, way, change } => handlers::robots::add(venue, &agent, way, change),
            Command::SetRobot { agent, change } => handlers::robots::set(venue, &agent, change),
            Command::TestRobot { agent, text } => return trials.begin(venue, agent, text, outcome),
            Command::Revoke { agent } => handlers::robots::revoke(venue, admission, visitors, &agent),
            Command::ForgetOffline => handlers::robots::forget_offline(venue, admission),
            Command::ForgetKeys { of } => handlers::robots::forget_keys(venue, &of),
            Command::RenewJoinCode => {
                admission.renew_code(venue.pending.batch());
                Ok(())
            }
            Command::InviteAgent { conversation, agent, seat, only } => {
                moving::invite_agent(venue, conversation, &agent, seat.as_deref(), only)
            }
            Command::SetCharter { charter } => hosting::set_charter(venue, charter),
            Command::CreateConversation { charter } => {
                read_charter(&charter).map_err(Denial::bad_request).and_then(|charter| hosting::create(venue, charter))
            }
            Command::CloseConversation { conversation } => hosting::close(venue, conversation),
            Command::SetStage(change) => steering::set_stage(venue, visitors, change),
            Command::Silence { on } => {
                steering::silence(venue, trials, on);
                Ok(())
            }
            Command::SetNotes { owner, text } => memories::set_notes(venue, &owner, text),
            Command::EraseMemory { agent } => memories::erase(venue, &agent),
            Command::Follow { room } => rooms::add(venue, &room),
            Command::Unfollow { conversation } => rooms::unfollow(venue, &conversation),
            Command::InviteUser { conversation, user, moderator } => {
                return guests::invite_user(venue, conversation, user, moderator, outcome);
            }
            Command::TurnAway { conversation, user } => return guests::turn_away(venue, conversation, user, outcome),
            Command::Verify { recovery_key } => return guests::verify(venue, recovery_key, outcome),
            Command::RevokeLink { id } => venue.doors.revoke(venue.pending.batch(), id.trim()),
        };
        self.venue.pending.after_commit(move || drop(outcome.send(result)));
    }
}

/// What [`look`] and [`act`] can ask of it.
impl Engine {
    pub(crate) fn status(&self) -> Result<VenueStatus, Denial> {
        status::of(&self.venue)
    }

    pub(crate) fn requests(
        &self,
        conversation: Option<ConversationId>,
        only: Option<RequestId>,
        with_closed: bool,
    ) -> Result<Vec<TracedRequest>, Denial> {
        status::requests(&self.venue, conversation, only, with_closed)
    }

    pub(crate) fn steer(
        &mut self,
        conversation: Option<ConversationId>,
        control: Control,
        key: Option<String>,
    ) -> Result<Steered, Denial> {
        steering::steer_once(&mut self.venue, &mut self.trials, conversation, control, key)
    }

    pub(crate) fn exchange(&self, key: &str, id: &str) -> Result<questions::Exchange, Denial> {
        Ok(questions::exchange(&self.venue, Visitor { key, question_id: Some(id) })?)
    }

    pub(crate) fn set_charter_reader(&mut self, read: fn(&str) -> Result<Charter, Text>) {
        self.read_charter = Box::new(read);
    }

    pub(crate) fn fit(&mut self, fittings: Fittings) {
        fitting::fit(&mut self.venue, &mut self.link_kit, fittings);
    }

    pub(crate) fn rename(&mut self, name: VenueName) {
        self.venue.set_name(name);
    }

    pub(crate) fn link(&mut self) -> Result<(), Error> {
        fitting::link(&mut self.venue, &self.link_kit)
    }

    pub(crate) fn unlink(&mut self) -> Result<(), Error> {
        fitting::unlink(&mut self.venue)
    }

    pub(crate) fn charter_of(&self, id: ConversationId) -> Result<Charter, Denial> {
        let charter = self.venue.talks.get(&id).and_then(|talk| talk.origin().charter());
        charter.ok_or_else(|| Denial::refused(text!("refusal-no-such-band", id)))
    }

    pub(crate) fn visit(&self) -> Visit {
        self.visitors.visit(&self.venue)
    }

    pub(crate) fn watch_join_code(&self) -> watch::Receiver<String> {
        self.admission.watch_code()
    }

    pub(crate) fn watch_robots(&self) -> watch::Receiver<BTreeMap<AgentId, RobotSettings>> {
        self.venue.robots.watch()
    }

    pub(crate) fn has_devices(&self) -> bool {
        self.venue.devices.iter().any(|device| !device.is_local) || self.venue.stage.is_watched()
    }

    pub(crate) fn has_matrix(&self) -> bool {
        self.venue.uplink.is_some()
    }

    pub(crate) fn line(&self) -> Result<Line, Denial> {
        self.venue.line()
    }

    /// The conversation named, or by default the first.
    pub(crate) fn running(&self, id: Option<ConversationId>) -> Result<ConversationId, Denial> {
        self.venue.talks.running(id)
    }

    pub(crate) fn add_link(&mut self, id: ConversationId, secret: String, valid_ms: u64) -> Result<OpenLink, Denial> {
        self.venue.doors.add_link(self.venue.pending.batch(), unix_ms(), id, secret, valid_ms)
    }

    pub(crate) fn host_user(&self) -> Option<String> {
        self.venue.uplink.as_ref()?.status().host_user
    }

    /// What anyone on the network may know of the agents that are here.
    pub(crate) fn public_cards(&self) -> Vec<StackChanAgentCard> {
        self.venue
            .devices
            .iter()
            .filter_map(|device| Some(self.venue.card_of(&device.card.agent_id)?.public()))
            .collect()
    }

    /// Leaves out what the seat may not see, whether or not its conversation runs.
    pub(crate) fn as_seen_from(&self, seat: &str, mut page: Page) -> Result<Page, Denial> {
        let Venue { data, talks, seats, .. } = &self.venue;
        let id = &page.conversation;
        if let Some(talk) = talks.get(id) {
            let desk = seats.desk(id, &agent_in(seat)).ok_or_else(|| seats::not_joined(seat, id))?;
            page.records.retain(|record| desk.may_see(talk.conversation(), record));
        } else {
            let seat = StoredSeat::open(data, &Transcript::open(&data.store, id)?, seat)?;
            page.records.retain(|record| seat.may_see(record));
        }
        Ok(page)
    }

    pub(crate) fn ask(
        &mut self,
        from: Option<IpAddr>,
        asker: Option<Visitor>,
        question: Question,
    ) -> Result<EventId, Denial> {
        if let Some(asker) = asker
            && let Some(id) = questions::asked_before(&self.venue, asker, &question)?
        {
            return Ok(id);
        }
        self.visitors.ask(&mut self.venue, from, asker, question)
    }

    pub(crate) fn way_to_picture(&self, agent: &AgentId, id: &ConversationId, line: &EventKey) -> Result<Line, Denial> {
        people::way_to_picture(&self.venue, agent, id, line)
    }

    pub(crate) fn staged(&self) -> Result<ConversationId, Denial> {
        let staged = self.venue.staged().map(|talk| talk.id().clone());
        staged.ok_or_else(|| Denial::refused(text!("refusal-empty-stage")))
    }

    /// Returns the one that it replaces.
    pub(crate) fn set_widget(&mut self, widget: Option<Widget>) -> Option<Widget> {
        let Venue { stage, data, pending, .. } = &mut self.venue;
        stage.set_widget(data, pending, widget)
    }

    pub(crate) fn memory_of(&self, agent: &AgentId) -> Result<RobotMemory, Denial> {
        memories::read(&self.venue, agent)
    }

    pub(crate) fn recall(&mut self, agent: &AgentId, id: &ConversationId) -> stackchan_store::Result<Option<Recalled>> {
        memories::recall(&mut self.venue, agent, id)
    }

    pub(crate) fn keep_summary(&mut self, ticket: &Ticket, text: String, through: u64) -> stackchan_store::Result<()> {
        memories::keep_summary(&mut self.venue, ticket, text, through)
    }

    pub(crate) fn count_use(&mut self, more: GhostUse) -> stackchan_store::Result<GhostUse> {
        self.venue.minds.count(self.venue.pending.batch(), more)
    }

    pub(crate) fn note_prompt(&mut self, agent: AgentId, messages: Vec<serde_json::Value>) {
        let now = self.venue.now();
        self.venue.minds.note_prompt(now, agent, messages);
    }

    /// With `tells_agents` it also leaves the talk that is going on, and what the agents remember of it.
    pub(crate) fn delete(&mut self, id: &ConversationId, keys: Vec<EventKey>, tells_agents: bool) {
        self.venue.talks.count_deletion(id);
        for key in keys {
            self.venue.erasures.add(id, key.clone());
            if tells_agents {
                self.venue.feed(id, Input::Delete { key });
            }
        }
    }

    pub(crate) fn import(&mut self, record: PhoneRecord) -> Result<usize, Denial> {
        phone_record::import(&self.venue.data, self.venue.pending.batch(), record)
    }

    pub(crate) fn note_problem(&mut self, agent: AgentId, problem: Option<String>) {
        self.venue.devices.note_problem(agent, problem);
    }

    pub(crate) fn add_screen(
        &mut self,
        id: ConnectionId,
        viewer: Viewer,
        frames: mpsc::Sender<ToScreen>,
    ) -> Result<(), Denial> {
        let venue = &mut self.venue;
        venue.stage.add(id, viewer, frames)?;
        venue.run_stage();
        let now = venue.now();
        venue.stage.recap(&mut venue.pending, now, id);
        Ok(())
    }

    pub(crate) fn drop_screen(&mut self, id: ConnectionId) {
        self.venue.stage.remove(id);
        self.venue.run_stage();
    }

    pub(crate) fn hear_screen(&mut self, id: ConnectionId, frame: FromScreen) {
        let venue = &mut self.venue;
        match frame {
            FromScreen::Ping => venue.stage.note_alive(id),
            FromScreen::Sound { on, own_voices } => {
                venue.stage.set_sound(id, on, own_voices);
                venue.run_stage();
            }
            FromScreen::Played { play_id } => {
                if let Some(talk) = venue.stage.voiced_by(id) {
                    venue.feed(&talk, Input::StagePlayed { play_id });
                }
            }
            FromScreen::Hello { .. } | FromScreen::Unknown => {}
        }
    }
}

impl From<Incoming<FullGatewayEnd>> for Message {
    fn from(incoming: Incoming<FullGatewayEnd>) -> Self {
        Self::FromLink(incoming)
    }
}
