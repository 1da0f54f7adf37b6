//! Who holds which token.

use std::sync::Arc;

use stackchan_store::Result;

use crate::{
    api::Asker,
    data::Data,
    pairing::{same_secret, token_hash},
};

#[derive(Clone)]
pub(crate) struct Credentials {
    pub(crate) data: Arc<Data>,
    pub(crate) operator_token: Arc<str>,
}

impl Credentials {
    pub(crate) fn is_the_widget_s(&self, token: &str) -> Result<bool> {
        Ok(self.data.stage()?.widget.is_some_and(|widget| same_secret(token, &widget.key)))
    }

    /// Whether it is the visitors' pass, while they are shut out.
    pub(crate) fn is_shut_out(&self, token: &str) -> Result<bool> {
        let stage = self.data.stage()?;
        Ok(!stage.admits_visitors && same_secret(token, &stage.pass))
    }

    pub(crate) fn asker(&self, token: &str) -> Result<Option<Asker>> {
        if same_secret(token, &self.operator_token) {
            return Ok(Some(Asker::Operator));
        }
        if let Some((conversation, seat)) = self.data.seat_tokens.get(&token_hash(token))? {
            return Ok(Some(Asker::Seat { conversation, seat }));
        }
        let stage = self.data.stage()?;
        let is_the_pass = stage.open_pass().is_some_and(|pass| same_secret(token, pass));
        Ok(same_secret(token, &stage.key).then_some(Asker::Stage).or(is_the_pass.then_some(Asker::Visitor)))
    }
}
