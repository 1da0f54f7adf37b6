//! Carrying out the operator API's commands.

use stackchan_conversation::Control;
use stackchan_link::{Answer, Call};
use stackchan_protocol::{AgentId, CancelReason, ConversationId};
use tokio::sync::mpsc;

use super::{Engine, Message, Outcome, visitors::is_visitor};
use crate::api::{
    ApiError, ApiErrorCode, Asker, Command, ConversationOrigin, ConversationStatus, LinkStatus, Request, VenueStatus,
};
use crate::data::Origin;

const MOST_ADDED_ROOMS: usize = 256;

impl Engine {
    pub(super) fn command(&mut self, request: Request<Command>, outcome: Outcome, to_self: &mpsc::Sender<Message>) {
        let result = match request.body {
            _ if request.asker != Asker::Operator => Err(ApiError::for_the_operator()),
            Command::Seat(_) | Command::Ask(_) | Command::Delete(_) => {
                Err(ApiError::new(ApiErrorCode::BadRequest, "it has a way of its own"))
            }
            Command::SetCharter { charter } => {
                self.set_charter(charter).map_err(|why| ApiError::new(ApiErrorCode::Refused, why))
            }
            Command::Control { conversation, control } => self.steer(conversation, control),
            Command::Approve { agent, change } => self.approve(&agent, change),
            Command::AddRobot { agent, way, change } => self.add_robot(&agent, way, change),
            Command::SetRobot { agent, change } => self.set_robot(&agent, change),
            Command::TestRobot { agent, text } => return self.begin_trial(agent, text, outcome),
            Command::Revoke { agent } => self.revoke(&agent),
            Command::ForgetOffline => self.forget_offline(),
            Command::RenewJoinCode => {
                self.admission.renew_code(&mut self.batch);
                Ok(())
            }
            Command::InviteAgent { conversation, agent, seat, only } => {
                self.invite_agent(conversation, &agent, seat, only)
            }
            Command::CreateConversation { charter } => self.create_talk(&charter),
            Command::CloseConversation { conversation } => self.close_created(conversation),
            Command::SetStage(change) => self.set_stage(change),
            Command::Silence { on } => {
                self.silence(on);
                Ok(())
            }
            Command::Follow { room } => self.add_room(room, to_self),
            Command::Unfollow { conversation } => self.unfollow(&conversation, to_self),
            Command::InviteUser { conversation, user, moderator } => {
                return self.invite_user(conversation, user, moderator, outcome);
            }
        };
        self.after_commit(move || drop(outcome.send(result)));
    }

    pub(crate) fn status(&self) -> Result<VenueStatus, ApiError> {
        let created = self.data.created()?;
        let conversations = self.talks.iter().map(|talk| ConversationStatus {
            talk: talk.conversation.status(),
            room: self.link.is_some().then(|| talk.room.clone()),
            venues: talk.conversation.other_venues(self.now()),
            deletions: talk.deletions,
            origin: match talk.origin {
                Origin::Hosted { .. } if created.contains(talk.conversation.id()) => ConversationOrigin::Console,
                Origin::Hosted { .. } => ConversationOrigin::Charter,
                Origin::Followed { .. } => ConversationOrigin::Followed,
                Origin::Invited { .. } => ConversationOrigin::Invited,
            },
        });
        Ok(VenueStatus {
            venue: self.venue.clone(),
            link: self.link.as_ref().map(|link| LinkStatus { queued: self.data.outbox.count(), ..link.status.clone() }),
            devices: self.device_statuses()?,
            conversations: conversations.collect(),
            offer: self.robots.offer.clone(),
            silenced: self.sound.is_silenced,
            stage: self.stage_status(),
        })
    }

    pub(crate) fn host_user(&self) -> Option<String> {
        self.link.as_ref()?.status.host_user.clone()
    }

    fn steer(&mut self, conversation: Option<ConversationId>, control: Control) -> Result<(), ApiError> {
        let id = self.running(conversation)?;
        if control == Control::Stop {
            self.cut_trial(CancelReason::Stopped, "the operator has stopped it");
        }
        self.control(&id, control).map_err(|why| ApiError::new(ApiErrorCode::Refused, why))
    }

    fn invite_agent(
        &mut self,
        id: Option<ConversationId>,
        agent: &AgentId,
        seat: Option<String>,
        only: bool,
    ) -> Result<(), ApiError> {
        let id = self.running(id)?;
        if self.devices.paired(agent).is_none() {
            return Err(ApiError::new(ApiErrorCode::NotFound, format!("no device {agent} is connected")));
        }
        if self.talks.get(&id).is_some_and(|talk| talk.conversation.is_barred(agent)) {
            let why = format!("a moderator has removed {agent} from that room; its puppet must be invited there again");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        let has_seat =
            |seat: &&String| self.talks.get(&id).is_some_and(|t| t.conversation.charter().seat(seat).is_some());
        if let Some(seat) = seat.as_ref().filter(|seat| !has_seat(seat)) {
            return Err(ApiError::new(ApiErrorCode::NotFound, format!("{id} has no seat {seat:?}")));
        }
        if is_visitor(agent) {
            self.check_visitor_s_place(&id).map_err(|why| ApiError::new(ApiErrorCode::Refused, why))?;
        }
        self.invite(agent, &id, seat.as_deref());
        if only {
            self.take_out_of_all_but(agent, Some(&id));
        }
        Ok(())
    }

    fn invite_user(&mut self, conversation: Option<ConversationId>, user: String, moderator: bool, outcome: Outcome) {
        let peer = self.link.as_ref().ok_or_else(no_matrix).and_then(|link| {
            let why = link.status.problem.as_deref().unwrap_or("it is still connecting");
            let down =
                || ApiError::new(ApiErrorCode::Unavailable, format!("there is no link to the appservice: {why}"));
            link.peer.clone().ok_or_else(down)
        });
        let conversation = self.running(conversation);
        tokio::spawn(async move {
            let result = async {
                match peer?.call(Call::Invite { conversation: conversation?, user, moderator }).await {
                    Answer::Failed { why } => Err(ApiError::new(ApiErrorCode::Refused, why)),
                    _ => Ok(()),
                }
            };
            let _ = outcome.send(result.await);
        });
    }

    fn add_room(&mut self, room: String, to_self: &mpsc::Sender<Message>) -> Result<(), ApiError> {
        self.link.as_ref().ok_or_else(no_matrix)?;
        let room = crate::api::room_name(&room).map_err(|why| ApiError::new(ApiErrorCode::BadRequest, why))?;
        let mut rooms = self.data.added_rooms()?;
        if !rooms.contains(&room) {
            if rooms.len() >= MOST_ADDED_ROOMS {
                let why = format!("at most {MOST_ADDED_ROOMS} rooms can be followed this way; unfollow one");
                return Err(ApiError::new(ApiErrorCode::Refused, why));
            }
            rooms.push(room.clone());
            self.data.set_added_rooms(&mut self.batch, rooms);
        }
        self.follow(&room)?;
        self.enter_awaited_rooms(to_self);
        Ok(())
    }

    fn unfollow(&mut self, name: &str, to_self: &mpsc::Sender<Message>) -> Result<(), ApiError> {
        let name = crate::api::room_name(name).unwrap_or_else(|_| name.to_owned());
        if self.link.as_mut().ok_or_else(no_matrix)?.awaited().remove(&name).is_some() {
            let mut rooms = self.data.added_rooms()?;
            rooms.retain(|room| *room != name);
            self.data.set_added_rooms(&mut self.batch, rooms);
            self.enter_awaited_rooms(to_self);
            return Ok(());
        }
        let known = self.data.conversations.all()?;
        let is_it = |(id, origin): &&(String, Origin)| {
            *id == name || matches!(origin, Origin::Followed { asked_as, room } if name == *asked_as || name == *room)
        };
        let Some(id) = &known.iter().find(is_it).and_then(|(id, _)| id.parse().ok()) else {
            let known: Vec<_> = known.into_iter().map(|(id, _)| id).collect();
            let why = format!("this venue has no conversation or room {name}; it has: {}", known.join(", "));
            return Err(ApiError::new(ApiErrorCode::NotFound, why));
        };
        if self.talks.get(id).is_some_and(|talk| matches!(talk.origin, Origin::Hosted { .. })) {
            let why =
                format!("this venue hosts {id} itself; to leave its room, first start it with another charter or room");
            return Err(ApiError::new(ApiErrorCode::Refused, why));
        }
        Ok(self.close_talk(id)?)
    }

    /// The conversation named, or by default the first.
    pub(super) fn running(&self, id: Option<ConversationId>) -> Result<ConversationId, ApiError> {
        let ids = self.talks.ids();
        match id.or_else(|| ids.first().cloned()) {
            Some(id) if ids.contains(&id) => Ok(id),
            id => Err(ApiError::no_conversation(id.as_ref(), &ids.iter().map(ToString::to_string).collect::<Vec<_>>())),
        }
    }
}

fn no_matrix() -> ApiError {
    ApiError::new(ApiErrorCode::Refused, "this venue is LAN-only; `init` connects it to a homeserver")
}
