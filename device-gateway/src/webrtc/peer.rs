//! One device's data channel. Its frames pass the same rules as a WebSocket's.

use std::{collections::VecDeque, net::SocketAddr, time::Duration};

use stackchan_protocol::{DeviceFrame, ErrorCode, ProtocolError, text};
use str0m::{
    Event, IceConnectionState, Input, Output, Rtc,
    channel::{ChannelData, ChannelId},
    net::{Protocol, Receive},
};
use tokio::{
    net::UdpSocket,
    sync::mpsc,
    time::{Instant, sleep_until, timeout},
};

use crate::{
    doorway::Ticket,
    engine::Message,
    intake::Intake,
    outlet::{Drain, Outgoing},
};

const HELLO_WITHIN: Duration = Duration::from_secs(10);
/// A WebRTC peer checks its way every few seconds, also with nothing to say.
const DEAD_AFTER: Duration = Duration::from_secs(30);
/// For the frame that says why the gateway hangs up.
const LINGER: Duration = Duration::from_secs(1);
const DATAGRAM_BYTES: usize = 2000;
/// Answers to a peer that sends and does not read.
const MOST_UNSENT: usize = 256;

pub(super) struct Peer {
    rtc: Rtc,
    socket: UdpSocket,
    local: SocketAddr,
    intake: Intake,
    /// Until its hello.
    ticket: Option<Ticket>,
    /// The first that it has opened.
    channel: Option<ChannelId>,
    /// What the channel has had no room for.
    unsent: VecDeque<String>,
    is_leaving: bool,
    last_heard: Instant,
}

impl Peer {
    pub(super) fn new(rtc: Rtc, socket: UdpSocket, local: SocketAddr, intake: Intake, ticket: Ticket) -> Self {
        let ticket = Some(ticket);
        let unsent = VecDeque::new();
        Self {
            rtc,
            socket,
            local,
            intake,
            ticket,
            channel: None,
            unsent,
            is_leaving: false,
            last_heard: Instant::now(),
        }
    }

    pub(super) async fn run(mut self, mut drain: Drain, engine: &mpsc::Sender<Message>) {
        let pushed_out = self.ticket.as_ref().map(|ticket| ticket.pushed_out.clone()).unwrap_or_default();
        tokio::select! {
            _ = self.serve(&mut drain) => {}
            () = pushed_out.cancelled() => {}
            () = engine.closed() => {}
        }
        self.intake.close().await;
        if self.is_leaving {
            let _ = timeout(LINGER, self.linger()).await;
        }
        if self.rtc.close().is_ok() {
            self.pump().await;
        }
    }

    async fn serve(&mut self, drain: &mut Drain) -> Option<()> {
        let hello_by = Instant::now() + HELLO_WITHIN;
        while !self.is_leaving {
            let wake_at = self.pump().await?;
            let deadline = if self.intake.has_greeted { self.last_heard + DEAD_AFTER } else { hello_by };
            if Instant::now() >= deadline {
                let (code, why) = if self.intake.has_greeted {
                    (ErrorCode::TooSlow, text!("refusal-dead"))
                } else {
                    (ErrorCode::HelloTimeout, text!("refusal-hello-timeout"))
                };
                self.queue(self.intake.refusal(code, why));
            }
            // While the channel is full the frames wait in the outlet, which has the limit.
            let has_room = self.unsent.is_empty();
            tokio::select! {
                outgoing = drain.next(), if has_room => self.queue(outgoing?),
                stepped = self.wait_until(wake_at.min(deadline)) => stepped?,
            }
        }
        None
    }

    async fn linger(&mut self) -> Option<()> {
        loop {
            let wake_at = self.pump().await?;
            self.wait_until(wake_at).await?;
        }
    }

    /// Feeds in the next datagram, or else the time.
    async fn wait_until(&mut self, time: Instant) -> Option<()> {
        let mut datagram = [0; DATAGRAM_BYTES];
        let received = tokio::select! {
            received = self.socket.recv_from(&mut datagram) => received.ok(),
            () = sleep_until(time) => None,
        };
        let now = Instant::now();
        let receive =
            received.and_then(|(length, from)| Receive::new(Protocol::Udp, from, self.local, &datagram[..length]).ok());
        // Anyone can send to the port.
        let heard = receive.map(|receive| Input::Receive(now.into(), receive)).filter(|input| self.rtc.accepts(input));
        if heard.is_some() {
            self.last_heard = now;
        }
        self.rtc.handle_input(heard.unwrap_or(Input::Timeout(now.into()))).ok()
    }

    /// Does all that is due, and returns when more is. `None` once the peer has gone.
    async fn pump(&mut self) -> Option<Instant> {
        loop {
            match self.rtc.poll_output().ok()? {
                Output::Timeout(time) => {
                    if !self.write_one()? {
                        return self.rtc.is_alive().then_some(time.into());
                    }
                }
                // One that is lost is sent again.
                Output::Transmit(packet) => drop(self.socket.send_to(&packet.contents, packet.destination).await),
                Output::Event(Event::ChannelOpen(id, _)) => self.channel = self.channel.or(Some(id)),
                Output::Event(Event::ChannelData(data)) if Some(data.id) == self.channel => self.take(data).await?,
                Output::Event(Event::ChannelClose(id)) if Some(id) == self.channel => return None,
                Output::Event(Event::IceConnectionStateChange(IceConnectionState::Disconnected)) => return None,
                Output::Event(_) => {}
            }
        }
    }

    /// Returns whether there was one, and room for it.
    fn write_one(&mut self) -> Option<bool> {
        let Some((frame, id)) = self.unsent.front().zip(self.channel) else { return Some(false) };
        let is_written = self.rtc.channel(id)?.write(false, frame.as_bytes()).ok()?;
        if is_written {
            self.unsent.pop_front();
        }
        Some(is_written)
    }

    async fn take(&mut self, message: ChannelData) -> Option<()> {
        if self.is_leaving {
            return Some(());
        }
        let frame = match std::str::from_utf8(&message.data) {
            _ if message.binary => Err(ProtocolError::because(ErrorCode::BadFrame, text!("refusal-binary"))),
            Ok(text) => DeviceFrame::parse(text),
            Err(_) => Err(ProtocolError::because(ErrorCode::BadJson, text!("refusal-utf-8"))),
        };
        let answer = match (self.intake.count(message.data.len()), frame) {
            (Err(flood), _) => Some(flood),
            (Ok(()), Err(why)) => Some(self.intake.error(why)),
            (Ok(()), Ok(frame)) => self.intake.take(frame).await,
        };
        if self.intake.has_greeted {
            self.ticket = None;
        }
        if let Some(answer) = answer {
            self.queue(answer);
        }
        (self.unsent.len() <= MOST_UNSENT).then_some(())
    }

    fn queue(&mut self, outgoing: Outgoing) {
        self.intake.note_sent(&outgoing);
        self.is_leaving |= outgoing.is_last;
        self.unsent.push_back(outgoing.json);
    }
}
