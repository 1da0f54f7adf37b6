//! Holding a seat from outside the gateway. The command line and the MCP server are two faces of this.

mod arg;
mod briefing;
mod face;
mod launch;
mod letter;
mod view;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
pub(crate) use arg::SeatArg;
pub(crate) use face::Face;
pub(crate) use letter::LetterArgs;
use serde_json::{Value, json};
use stackchan_gateway::api::{ApiError, ApiErrorCode, Briefing, Mail, SeatAction, SeatCommand, SeatReply, Until};
use stackchan_protocol::{ErrorCode, Phase, wire_name};
use tokio::sync::Mutex;
pub(crate) use view::{message_in, show_message};

use crate::{charter_file, operator_client::OperatorClient, words::words};

/// How long a gateway that is starting, stopping or entering its room is waited for.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_AFTER: Duration = Duration::from_millis(100);
/// Under what the gateway allows one request.
const LONGEST_POLL: Duration = Duration::from_secs(25);

pub(crate) struct Seat {
    arg: SeatArg,
    face: Face,
    client: Mutex<Option<OperatorClient>>,
}

/// What a command has to tell, in words and as data.
pub(crate) struct Report {
    pub(crate) text: String,
    pub(crate) json: Value,
    pub(crate) code: u8,
    /// Give it to [`Seat::confirm`] once the report has been passed on.
    pub(crate) receipt: Option<SeatAction>,
}

/// Ends the process with this code. What there was to say has been said.
#[derive(Debug)]
pub(crate) struct Exit(pub(crate) u8);

pub(crate) mod code {
    pub(crate) const FAILED: u8 = 1;
    pub(crate) const USAGE: u8 = 2;
    pub(crate) const TIMED_OUT: u8 = 3;
    pub(crate) const ENDED: u8 = 4;
    pub(crate) const NOT_YOUR_TURN: u8 = 5;
    pub(crate) const NO_SEAT: u8 = 6;
    pub(crate) const REFUSED: u8 = 7;
}

impl Seat {
    pub(crate) fn new(arg: SeatArg, face: Face) -> Self {
        Self { arg, face, client: Mutex::default() }
    }

    pub(crate) async fn join(&self) -> Result<Report> {
        let SeatReply::Briefing(mut briefing) = self.ask(SeatAction::Join).await? else {
            bail!(words!("cli-seat-strange-answer"))
        };
        let text = self.brief(&mut briefing);
        let mut json = json!(briefing);
        json["text"] = text.as_str().into();
        Ok(Report::of(text, json))
    }

    pub(crate) async fn send(&self, letter: LetterArgs) -> Result<Report> {
        let SeatReply::Sent(sent) = self.ask(SeatAction::Send(letter.into_letter()?)).await? else {
            bail!(words!("cli-seat-strange-answer"))
        };
        Ok(Report::of(view::show_sent(&sent, self.face), json!(sent)))
    }

    /// With `until`, it waits for up to `timeout`. What comes meanwhile and is not waited for stays in the inbox.
    pub(crate) async fn read(&self, until: Option<Until>, timeout: Duration) -> Result<Report> {
        let started = Instant::now();
        let mut mail = loop {
            let wait_ms = LONGEST_POLL.min(timeout.saturating_sub(started.elapsed())).as_millis() as u64;
            let SeatReply::Mail(mail) = self.ask(SeatAction::Read { until: until.clone(), wait_ms }).await? else {
                bail!(words!("cli-seat-strange-answer"))
            };
            if mail.is_due || started.elapsed() + RETRY_AFTER / 10 >= timeout {
                break *mail;
            }
        };
        let code = if !mail.is_due {
            code::TIMED_OUT
        } else if until.is_some() && mail.phase == Phase::Ended && !mail.more {
            code::ENDED
        } else {
            0
        };
        if !mail.is_due {
            mail.messages = Vec::new();
            mail.briefing = None;
        }
        let briefing = mail.briefing.as_mut().map(|briefing| self.brief(briefing));
        let json = json!({
            "conversation": mail.conversation, "seat": self.arg.seat, "phase": mail.phase, "messages": mail.messages,
            "more": mail.more, "yourTurn": mail.turn.is_some(), "turnEndsInMs": mail.turn_ends_in_ms,
            "emptySeats": mail.empty_seats, "timedOut": !mail.is_due, "briefing": briefing,
        });
        let text = view::show_mail(&mail, briefing.as_deref(), self.face);
        Ok(Report { text, json, code, receipt: mail.is_due.then(|| receipt_for(mail)) })
    }

    pub(crate) async fn confirm(&self, report: &mut Report) -> Result<()> {
        if let Some(receipt) = report.receipt.take() {
            self.ask(receipt).await?;
        }
        Ok(())
    }

    /// The messages of the record, oldest first, or with `last` only so many.
    pub(crate) async fn log(&self, last: Option<usize>) -> Result<Report> {
        let SeatReply::Mail(mail) = self.ask(SeatAction::Read { until: None, wait_ms: 0 }).await? else {
            bail!(words!("cli-seat-strange-answer"))
        };
        let client = self.connect().await?;
        let mut messages = Vec::new();
        let mut after = 0;
        loop {
            let page = client.log(Some(mail.conversation.clone()), Some(self.arg.seat.clone()), after, false).await?;
            messages.extend(page.records.iter().filter_map(message_in).cloned());
            messages.drain(..last.map_or(0, |last| messages.len().saturating_sub(last)));
            let Some(record) = page.records.last() else { break };
            after = record.number;
        }
        Ok(Report::of(
            messages.iter().map(show_message).collect::<Vec<_>>().join("\n"),
            json!({ "messages": messages }),
        ))
    }

    pub(crate) async fn leave(&self) -> Result<Report> {
        self.ask(SeatAction::Leave).await?;
        Ok(Report::of(words!("cli-seat-left", seat = self.arg.seat), json!({ "left": true })))
    }

    pub(crate) async fn token(&self) -> Result<Report> {
        let SeatReply::Token(token) = self.ask(SeatAction::Token).await? else {
            bail!(words!("cli-seat-strange-answer"))
        };
        Ok(Report::of(token.clone(), json!({ "token": token })))
    }

    /// With no lane, no brief comes from the home. It is then in the team's own copy of the charter.
    fn brief(&self, briefing: &mut Briefing) -> String {
        if briefing.brief.is_none() {
            let own = self.arg.gateway.dir.charter().and_then(|file| charter_file::read(&file).ok());
            let own = own.filter(|own| own.band == briefing.charter.charter().band);
            briefing.brief = own.and_then(|own| own.seat(&briefing.seat)?.brief.clone());
        }
        briefing::write(briefing, self.face, &self.arg)
    }

    /// Every action is safe to repeat, so one that may not have arrived is simply made again.
    async fn ask(&self, action: SeatAction) -> Result<SeatReply> {
        let command = SeatCommand { conversation: self.arg.conversation.clone(), seat: self.arg.seat.clone(), action };
        let mut failing_since = None;
        loop {
            let error = match self.connect().await?.seat(command.clone()).await {
                Err(error)
                    if error.downcast_ref::<ApiError>().is_none_or(|error| error.code == ApiErrorCode::Unavailable) =>
                {
                    error
                }
                outcome => return outcome,
            };
            if failing_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                return Err(error);
            }
            tokio::time::sleep(RETRY_AFTER).await;
            // A gateway that has restarted may have another port.
            if let Ok(client) = launch::find_or_start(&self.arg.gateway).await {
                *self.client.lock().await = Some(client);
            }
        }
    }

    async fn connect(&self) -> Result<OperatorClient> {
        let mut client = self.client.lock().await;
        match &*client {
            Some(client) => Ok(client.clone()),
            None => Ok(client.insert(launch::find_or_start(&self.arg.gateway).await?).clone()),
        }
    }
}

impl Report {
    fn of(text: String, json: Value) -> Self {
        Self { text, json, code: 0, receipt: None }
    }

    pub(crate) fn of_error(error: &anyhow::Error) -> Self {
        let refusal = error.downcast_ref::<ApiError>();
        let code = match refusal.map(|refusal| (refusal.reason, refusal.code)) {
            Some((Some(ErrorCode::ConversationEnded), _)) => code::ENDED,
            Some((Some(ErrorCode::NotYourTurn), _)) => code::NOT_YOUR_TURN,
            Some((
                Some(ErrorCode::UnknownSeat | ErrorCode::SeatTaken | ErrorCode::NotJoined | ErrorCode::Removed),
                _,
            )) => code::NO_SEAT,
            Some((Some(_), _)) => code::REFUSED,
            Some((None, ApiErrorCode::BadRequest)) => code::USAGE,
            _ => code::FAILED,
        };
        let name = refusal.map(|refusal| refusal.reason.as_ref().map_or_else(|| wire_name(&refusal.code), wire_name));
        let message = format!("{error:#}");
        let json = json!({ "error": { "code": name.as_deref().unwrap_or("failed"), "message": message } });
        Self { text: words!("cli-error", why = message), json, code, receipt: None }
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit code {}", self.0)
    }
}

impl std::error::Error for Exit {}

fn receipt_for(mail: Mail) -> SeatAction {
    SeatAction::Received {
        through: mail.through,
        turn: mail.turn,
        briefing_mark: mail.briefing.map(|briefing| briefing.mark),
    }
}
