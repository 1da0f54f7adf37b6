//! What the messages in hand have changed, and what must wait until that is on disk.

use stackchan_protocol::GatewayFrame;
use stackchan_store::{Batch, Result, Store};

use crate::outlet::Outlet;

pub(crate) type Held = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct Pending {
    batch: Batch,
    has_written: bool,
    /// In order.
    held: Vec<Held>,
}

impl Pending {
    pub(super) fn batch(&mut self) -> &mut Batch {
        &mut self.batch
    }

    pub(super) fn after_commit(&mut self, let_out: impl FnOnce() + Send + 'static) {
        self.held.push(Box::new(let_out));
    }

    pub(super) fn send(&mut self, outlet: &Outlet, frame: GatewayFrame) {
        let outlet = outlet.clone();
        self.after_commit(move || outlet.send(&frame));
    }

    /// Makes the changes so far visible to what follows, as one atomic batch.
    pub(super) fn apply(&mut self, store: &Store) -> Result<()> {
        self.has_written |= !self.batch.is_empty();
        store.apply(std::mem::take(&mut self.batch))
    }

    /// Waits for the disk, and only then lets out what was held.
    pub(super) async fn commit(&mut self, store: &Store) -> Result<()> {
        self.apply(store)?;
        if std::mem::take(&mut self.has_written) {
            store.sync().await?;
        }
        self.held.drain(..).for_each(|let_out| let_out());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::testing::{data, waiting_in},
        outlet,
    };

    #[tokio::test]
    async fn nothing_goes_out_before_the_commit() {
        let (_folder, data) = data();
        let (outlet, mut drain) = outlet::channel("localhost", stackchan_protocol::Language::En);
        let mut pending = Pending::default();
        data.set_silenced(pending.batch(), true);
        pending.send(&outlet, GatewayFrame::Pong);
        pending.apply(&data.store).unwrap();
        assert!(data.is_silenced().unwrap() && waiting_in(&mut drain).is_empty());
        pending.commit(&data.store).await.unwrap();
        assert_eq!(waiting_in(&mut drain)[0]["type"], "pong");
    }
}
