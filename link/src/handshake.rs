use std::time::Duration;

use serde::{Deserialize, Serialize};
use stackchan_protocol::{VenueName, text};

use crate::{LinkError, Wire};

/// Raised only when an older end could not simply skip what it does not know.
pub const VERSION: u32 = 1;
const TIMEOUT: Duration = Duration::from_secs(10);

/// The gateway's first message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// Tells the sender's store from any other, since message numbers count within one store.
    pub stream: u64,
}

/// The appservice's answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Welcome {
    /// As in [`Hello`], for the appservice's store.
    pub stream: u64,
    /// The venue that the token belongs to.
    pub venue: VenueName,
    /// The user to invite, to admit this venue to a room.
    pub host_user: String,
    /// A rate limit holds at this end, which sends [`Notice::Clear`](crate::Notice::Clear).
    #[serde(default)]
    pub is_paced: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Greeting {
    Hello {
        versions: Vec<u32>,
        hello: Hello,
        #[serde(default)]
        extras: bool,
    },
    Welcome {
        version: u32,
        welcome: Welcome,
        #[serde(default)]
        deletes: bool,
        #[serde(default)]
        extras: bool,
    },
    Refused {
        why: String,
    },
}

impl Wire {
    /// The gateway's half of the handshake.
    pub async fn greet(&mut self, hello: Hello) -> Result<Welcome, LinkError> {
        self.send_greeting(&Greeting::Hello { versions: vec![VERSION], hello, extras: true }).await?;
        match self.receive_greeting().await? {
            Greeting::Welcome { version: VERSION, welcome, deletes, extras } => {
                self.far_end_has_extras = extras;
                self.far_end_deletes = deletes;
                Ok(welcome)
            }
            Greeting::Refused { why } => Err(LinkError::Refused(why)),
            _ => Err(not_a_link()),
        }
    }

    /// After [`Wire::greet`]: whether the appservice takes deleted lines out of their rooms.
    pub fn far_end_deletes(&self) -> bool {
        self.far_end_deletes
    }

    /// After the other end's half of the handshake: whether it reads an [`ExtraSignal`](crate::ExtraSignal) or an
    /// [`ExtraNotice`](crate::ExtraNotice).
    pub fn far_end_has_extras(&self) -> bool {
        self.far_end_has_extras
    }

    /// The appservice's half of the handshake, which [`Wire::welcome`] or [`Wire::refuse`] completes.
    pub async fn await_hello(&mut self) -> Result<Hello, LinkError> {
        match self.receive_greeting().await? {
            Greeting::Hello { versions, hello, extras } if versions.contains(&VERSION) => {
                self.far_end_has_extras = extras;
                Ok(hello)
            }
            Greeting::Hello { versions, .. } => {
                let why = text!("link-other-version", versions = format!("{versions:?}"), version = VERSION)
                    .in_process_language();
                self.refuse(&why).await;
                Err(LinkError::Refused(why))
            }
            _ => Err(not_a_link()),
        }
    }

    /// Accepts the gateway's hello, which completes the handshake.
    pub async fn welcome(&self, welcome: Welcome) -> Result<(), LinkError> {
        self.send_greeting(&Greeting::Welcome { version: VERSION, welcome, deletes: true, extras: true }).await
    }

    /// Tells the gateway why it gets no link.
    pub async fn refuse(&self, why: &str) {
        let _ = self.send_greeting(&Greeting::Refused { why: why.to_owned() }).await;
    }

    async fn send_greeting(&self, greeting: &Greeting) -> Result<(), LinkError> {
        let text = serde_json::to_string(greeting).expect("greetings have only string keys");
        self.outgoing.send(text).await.map_err(|_| LinkError::Closed)
    }

    async fn receive_greeting(&mut self) -> Result<Greeting, LinkError> {
        let text = tokio::time::timeout(TIMEOUT, self.incoming.recv()).await.map_err(|_| LinkError::Silent)?;
        serde_json::from_str(&text.ok_or(LinkError::Closed)?).map_err(|_| not_a_link())
    }
}

fn not_a_link() -> LinkError {
    LinkError::Unreachable(text!("link-not-a-link").in_process_language())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_an_appservice_that_says_so_is_taken_to_delete() {
        let welcome = Welcome { stream: 1, venue: "tokyo".parse().unwrap(), host_user: String::new(), is_paced: false };
        let (mut gateway, appservice) = Wire::pair();
        let of_format_1 = serde_json::json!({"type": "welcome", "version": 1, "welcome": welcome});
        appservice.outgoing.send(of_format_1.to_string()).await.unwrap();
        gateway.greet(Hello { stream: 1 }).await.unwrap();
        assert!(!gateway.far_end_deletes() && !gateway.far_end_has_extras());
        appservice.welcome(welcome).await.unwrap();
        gateway.greet(Hello { stream: 1 }).await.unwrap();
        assert!(gateway.far_end_deletes() && gateway.far_end_has_extras());
    }

    #[tokio::test]
    async fn an_unknown_version_is_refused_with_the_fix() {
        let (mut gateway, mut appservice) = Wire::pair();
        gateway
            .send_greeting(&Greeting::Hello { versions: vec![99], hello: Hello { stream: 1 }, extras: false })
            .await
            .unwrap();
        assert!(appservice.await_hello().await.is_err());
        assert!(matches!(gateway.receive_greeting().await, Ok(Greeting::Refused { why }) if why.contains("update")));
    }
}
