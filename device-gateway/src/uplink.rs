//! Keeps the link to the appservice up.

use std::time::Duration;

use stackchan_link::{Backoff, Dialer, FullGatewayEnd, Hello, Inbox, LinkError, Session};
use stackchan_store::Batch;
use tokio::sync::{mpsc, watch};

use crate::{data::Data, engine::Message, line::Line};

const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Ends only if the store fails.
pub(crate) async fn keep_up(
    mut link: watch::Receiver<Option<Dialer>>,
    data: &Data,
    engine: &mpsc::Sender<Message>,
) -> stackchan_store::Error {
    loop {
        let dial = link.borrow_and_update().clone();
        tokio::select! {
            biased;
            Ok(()) = link.changed() => {}
            error = keep_dialling(dial, data, engine) => return error,
        }
    }
}

async fn keep_dialling(dial: Option<Dialer>, data: &Data, engine: &mpsc::Sender<Message>) -> stackchan_store::Error {
    let Some(dial) = dial else { return std::future::pending().await };
    let mut backoff = Backoff::up_to(LONGEST_WAIT);
    loop {
        let Err(error) = connect(&dial, data, engine, &mut backoff).await;
        if let LinkError::Store(error) = error {
            return error;
        }
        let _ = engine.send(Message::LinkDown(error.to_string())).await;
        backoff.wait().await;
    }
}

async fn connect(
    dial: &Dialer,
    data: &Data,
    engine: &mpsc::Sender<Message>,
    backoff: &mut Backoff,
) -> Result<std::convert::Infallible, LinkError> {
    let mut wire = dial().await?;
    let stream = Inbox::own_stream(&data.store)?;
    data.store.sync().await?;
    let welcome = wire.greet(Hello { stream }).await?;
    backoff.reset();
    let mut batch = Batch::default();
    data.set_appservice_deletes(&mut batch, wire.far_end_deletes());
    data.store.apply(batch)?;
    let has_extras = wire.far_end_has_extras();
    let session = Session::<FullGatewayEnd>::new(wire, welcome.stream);
    let _ = engine.send(Message::LinkUp(Line::new(session.peer(), has_extras), welcome)).await;
    Err(session.run(&data.store, &data.outbox, engine).await)
}
