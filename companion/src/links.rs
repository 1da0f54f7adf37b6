//! The sockets to robots: the proof, the hello, and which robot is on which.

use std::collections::BTreeMap;

use stackchan_conversation::{Millis, speech_time};
use stackchan_protocol::{
    AgentId, DeviceFrame, DialFrame, ErrorCode, GatewayFrame, Hello, ProtocolError, StackChanAgentCard, limits, text,
};

use crate::calls::{Frame, LinkId, Parting};

/// A robot that sends more in a second would freeze the page.
const FRAMES_PER_SECOND: u32 = 200;
const PATIENCE: Millis = 30_000;

#[derive(Default)]
pub(crate) struct Links {
    open: BTreeMap<LinkId, Link>,
    /// They outlast a socket, and tell a reboot from a break in the Wi-Fi.
    nonces: BTreeMap<AgentId, String>,
}

#[derive(Default)]
struct Link {
    code: Option<String>,
    card: Option<StackChanAgentCard>,
    second: Millis,
    frames_in_it: u32,
}

/// What a robot's message comes to.
pub(crate) enum Arrival {
    Nothing,
    Answer(String),
    Greeting { hello: Box<Hello>, has_rebooted: bool },
    Frame(AgentId, DeviceFrame),
    Parting(Parting),
}

impl Links {
    pub(crate) fn open(&mut self, id: LinkId, code: Option<String>) {
        self.open.insert(id, Link { code, ..Link::default() });
    }

    /// Returns the robot that was on it.
    pub(crate) fn close(&mut self, id: LinkId) -> Option<AgentId> {
        Some(self.open.remove(&id)?.card?.agent_id)
    }

    /// As the robot gave it.
    pub(crate) fn card_of(&self, agent: &AgentId) -> Option<&StackChanAgentCard> {
        self.find(agent).map(|(_, card)| card)
    }

    pub(crate) fn cards(&self) -> impl Iterator<Item = &StackChanAgentCard> {
        self.open.values().filter_map(|link| link.card.as_ref())
    }

    /// `None` if the robot is not connected.
    pub(crate) fn addressed(&self, agent: &AgentId, frame: &GatewayFrame) -> Option<Frame> {
        let (link, card) = self.find(agent)?;
        let most = card.capabilities.max_frame_bytes.map_or(usize::MAX, |bytes| bytes as usize);
        let answer_within = match frame {
            GatewayFrame::Turn(_) | GatewayFrame::Invite(_) => Some(PATIENCE),
            GatewayFrame::Play(play) => Some(PATIENCE + 2 * speech_time(&play.text)),
            _ => None,
        };
        Some(Frame { link, text: frame.to_json_within(most.min(limits::FRAME_BYTES)), answer_within })
    }

    pub(crate) fn take(&mut self, now: Millis, id: LinkId, text: &str) -> Arrival {
        let Some(link) = self.open.get_mut(&id) else { return Arrival::Nothing };
        if !link.count_frame(now) {
            return Arrival::Parting(Parting::Flood);
        }
        match (DialFrame::parse(text), &link.code) {
            (Some(DialFrame::Challenge { nonce }), Some(code)) => {
                return Arrival::Answer(DialFrame::proof(code, &nonce).to_json());
            }
            (Some(DialFrame::Challenge { .. }), None) => return Arrival::Parting(Parting::NeedsCode),
            (Some(DialFrame::WrongProof), _) => return Arrival::Parting(Parting::WrongCode),
            (Some(DialFrame::Replaced), _) => return Arrival::Parting(Parting::TakenOver),
            _ => {}
        }
        let refusal = |code, why| answer(&GatewayFrame::Error(ProtocolError::because(code, why)));
        match (DeviceFrame::parse(text), &link.card) {
            (Ok(DeviceFrame::Ping), _) => answer(&GatewayFrame::Pong),
            (Ok(DeviceFrame::Hello(hello)), None) => self.greet(id, hello),
            (Ok(DeviceFrame::Hello(_)), Some(_)) => refusal(ErrorCode::BadFrame, text!("refusal-second-hello")),
            (Ok(_), None) => refusal(ErrorCode::HelloRequired, text!("refusal-hello-first")),
            (Ok(frame), Some(card)) => Arrival::Frame(card.agent_id.clone(), frame),
            (Err(_), None) => Arrival::Parting(Parting::BadHello),
            (Err(why), Some(_)) => answer(&GatewayFrame::Error(why)),
        }
    }

    fn greet(&mut self, id: LinkId, hello: Box<Hello>) -> Arrival {
        let agent = &hello.card.agent_id;
        if self.find(agent).is_some() {
            return Arrival::Parting(Parting::SameId);
        }
        self.open.entry(id).or_default().card = Some(hello.card.clone());
        let before = self.nonces.insert(agent.clone(), hello.session_nonce.clone());
        // After a reload of the page, a robot may well be in the middle of a line.
        let has_rebooted = before.is_some_and(|before| before != hello.session_nonce);
        Arrival::Greeting { hello, has_rebooted }
    }

    fn find(&self, agent: &AgentId) -> Option<(LinkId, &StackChanAgentCard)> {
        let mut greeted = self.open.iter().filter_map(|(id, link)| Some((*id, link.card.as_ref()?)));
        greeted.find(|(_, card)| card.agent_id == *agent)
    }
}

impl Link {
    /// Returns whether it is within the limit.
    fn count_frame(&mut self, now: Millis) -> bool {
        if now / 1000 != self.second {
            self.second = now / 1000;
            self.frames_in_it = 0;
        }
        self.frames_in_it += 1;
        self.frames_in_it <= FRAMES_PER_SECOND
    }
}

fn answer(frame: &GatewayFrame) -> Arrival {
    Arrival::Answer(frame.to_json_within(limits::SMALLEST_FRAME_BYTES))
}
