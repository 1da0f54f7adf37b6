//! Who may pair: the join code, the cap on pairings, and those whom the operator has put out.

use std::{net::IpAddr, sync::Arc};

use stackchan_protocol::{AgentId, ErrorCode, ProtocolError, text};
use stackchan_store::{Batch, Error};
use tokio::sync::watch;

use crate::{
    data::{Data, RenewedCode},
    pairing::{JoinCode, Pairing, new_join_code, token_hash},
};

/// Well under the limit on sockets, so that a paired device always finds one.
const MOST_PAIRINGS: usize = 2000;

pub(super) struct Admission {
    data: Arc<Data>,
    code: watch::Sender<String>,
    /// Of the one that was configured or made up, which a renewed one stands in for.
    hash_of_first_code: String,
    checker: JoinCode,
    pairings: usize,
}

impl Admission {
    pub(super) fn open(data: Arc<Data>, configured: Option<String>) -> Result<Self, Error> {
        let first = configured.map_or_else(|| data.join_code(), Ok)?;
        let hash_of_first_code = token_hash(&first);
        let renewed = data.renewed_code()?.filter(|renewed| renewed.hash_of_replaced == hash_of_first_code);
        let code = renewed.map_or(first, |renewed| renewed.code);
        let checker = JoinCode::new(&code);
        let pairings = data.pairings.all()?.len();
        Ok(Self { data, code: watch::Sender::new(code), hash_of_first_code, checker, pairings })
    }

    pub(super) fn watch_code(&self) -> watch::Receiver<String> {
        self.code.subscribe()
    }

    pub(super) fn renew_code(&mut self, batch: &mut Batch) {
        let renewed = RenewedCode { code: new_join_code(), hash_of_replaced: self.hash_of_first_code.clone() };
        self.data.set_renewed_code(batch, &renewed);
        self.checker = JoinCode::new(&renewed.code);
        self.code.send_replace(renewed.code);
    }

    pub(super) fn check_code(&mut self, given: &str, from: IpAddr) -> Result<(), ProtocolError> {
        self.checker.check(given, from)
    }

    pub(super) fn check_room_for_one_more(&self) -> Result<(), ProtocolError> {
        if self.pairings < MOST_PAIRINGS {
            return Ok(());
        }
        let why = text!("refusal-most-pairings", most = MOST_PAIRINGS);
        Err(ProtocolError::because(ErrorCode::GatewayFull, why))
    }

    pub(super) fn is_kept_out(&self, agent: &AgentId) -> Result<bool, Error> {
        self.data.revoked.contains(agent.as_str())
    }

    pub(super) fn keep_out(&self, batch: &mut Batch, agent: &AgentId) {
        self.data.revoked.put(batch, agent.as_str(), &());
    }

    pub(super) fn pair(&mut self, batch: &mut Batch, agent: &AgentId, pairing: &Pairing) -> Result<(), Error> {
        self.pairings += usize::from(!self.data.pairings.contains(agent.as_str())?);
        self.data.pairings.put(batch, agent.as_str(), pairing);
        self.data.revoked.remove(batch, agent.as_str());
        Ok(())
    }

    /// Returns whether it was paired.
    pub(super) fn unpair(&mut self, batch: &mut Batch, agent: &AgentId) -> Result<bool, Error> {
        let was_paired = self.data.pairings.contains(agent.as_str())?;
        self.pairings -= usize::from(was_paired);
        self.data.pairings.remove(batch, agent.as_str());
        Ok(was_paired)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::data;

    #[test]
    fn a_renewed_code_outlives_a_restart_until_another_is_configured() {
        let (_folder, data) = data();
        let code_with = |configured: &str| {
            Admission::open(data.clone(), Some(configured.into())).unwrap().watch_code().borrow().clone()
        };
        let mut batch = Batch::default();
        let mut admission = Admission::open(data.clone(), Some("first".into())).unwrap();
        admission.renew_code(&mut batch);
        data.store.apply(batch).unwrap();
        assert!(admission.check_code("first", [192, 0, 2, 1].into()).is_err());
        assert_eq!(code_with("first"), *admission.watch_code().borrow());
        assert_eq!(code_with("second"), "second");
    }
}
