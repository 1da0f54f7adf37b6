use serde_json::Value;
use stackchan_conversation::Millis;
use stackchan_protocol::StackChanAgentCard;

/// How a simulated agent behaves.
#[derive(Clone)]
pub(crate) struct Robot {
    pub(crate) card: StackChanAgentCard,
    pub(crate) seat: Option<String>,
    pub(crate) thinks: Millis,
    /// `None` for a shell that never answers `played`.
    pub(crate) speaks: Option<Millis>,
    pub(crate) answer: Answer,
    /// Its answer to a call. With `None` it stays silent.
    pub(crate) bid: Option<f64>,
    pub(crate) connected: bool,
}

#[derive(Clone)]
pub(crate) enum Answer {
    Line,
    LineTo(&'static str),
    /// These events, one a turn, and then plain lines.
    Script(Vec<Value>),
    Pass,
    Fail,
    Never,
}

/// A ghost with a shell, which thinks for 1.5 s and speaks for 2.5 s.
pub(crate) fn robot(id: &str) -> Robot {
    let mut card = StackChanAgentCard::new(id.parse().unwrap(), id);
    card.capabilities.ghost = Some(true);
    card.capabilities.shell = true;
    Robot { card, seat: None, thinks: 1500, speaks: Some(2500), answer: Answer::Line, bid: None, connected: true }
}

impl Robot {
    pub(crate) fn without_shell(mut self) -> Self {
        self.card.capabilities.shell = false;
        self
    }

    pub(crate) fn without_ghost(mut self) -> Self {
        self.card.capabilities.ghost = Some(false);
        self
    }

    pub(crate) fn speaking_as_it_answers(mut self) -> Self {
        self.card.capabilities.speaks_as_it_answers = true;
        self
    }

    pub(crate) fn thinking(self, thinks: Millis) -> Self {
        Self { thinks, ..self }
    }

    pub(crate) fn speaking(self, speaks: Option<Millis>) -> Self {
        Self { speaks, ..self }
    }

    pub(crate) fn answering(self, answer: Answer) -> Self {
        Self { answer, ..self }
    }

    pub(crate) fn saying(self, text: &str) -> Self {
        self.answering(Answer::Script(vec![serde_json::json!({ "content": text })]))
    }

    pub(crate) fn named(mut self, name: &str) -> Self {
        self.card.display_name = name.to_owned();
        self
    }

    pub(crate) fn bidding(mut self, bid: Option<f64>) -> Self {
        self.card.capabilities.bids = true;
        Self { bid, ..self }
    }

    pub(crate) fn with_job(mut self, job: Value) -> Self {
        self.card.job = serde_json::from_value(job).unwrap();
        self
    }

    pub(crate) fn in_seat(self, seat: &str) -> Self {
        Self { seat: Some(seat.to_owned()), ..self }
    }
}
