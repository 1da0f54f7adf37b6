//! Runs the Matrix side of this process, which can be exchanged while the gateway goes on.

use std::time::Duration;

use anyhow::Result;
use stackchan_store::Store;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use crate::{folder::Folder, matrix_side::MatrixSide, snapshot};

/// The next side, and whom to tell once the last has stopped and that one runs.
type Order = (Option<MatrixSide>, oneshot::Sender<()>);

pub(crate) struct Runner {
    side: Option<MatrixSide>,
    orders: mpsc::Receiver<Order>,
}

pub(crate) struct MatrixSwitch {
    orders: mpsc::Sender<Order>,
    retention: Option<watch::Sender<Option<Duration>>>,
}

impl Runner {
    pub(crate) fn new(side: Option<MatrixSide>) -> (Self, MatrixSwitch) {
        let (order, orders) = mpsc::channel(1);
        let switch = MatrixSwitch { orders: order, retention: side.as_ref().map(MatrixSide::retention) };
        (Self { side, orders }, switch)
    }

    /// It also serves copies of the stores, since those change with the side.
    pub(crate) async fn run(mut self, folder: &Folder, gateway_store: Store, stop: CancellationToken) -> Result<()> {
        let mut to_tell: Option<oneshot::Sender<()>> = None;
        loop {
            let side = self.side.take();
            let stores = side.iter().map(MatrixSide::store).chain([gateway_store.clone()]).collect();
            let halt = stop.child_token();
            let mut running = std::pin::pin!(run_side(side, halt.clone()));
            let next_order = async {
                to_tell.take().map(|waiting| waiting.send(()));
                self.orders.recv().await
            };
            // The side is polled first, so that its portals are there before the gateway dials.
            let (next, waiting) = tokio::select! {
                biased;
                result = &mut running => return result,
                Some(order) = next_order => order,
                never = snapshot::serve(folder, stores) => match never {},
            };
            halt.cancel();
            running.await?;
            self.side = next;
            to_tell = Some(waiting);
        }
    }
}

async fn run_side(side: Option<MatrixSide>, halt: CancellationToken) -> Result<()> {
    match side {
        Some(side) => side.run(halt).await,
        None => {
            halt.cancelled().await;
            Ok(())
        }
    }
}

impl MatrixSwitch {
    pub(super) fn is_on(&self) -> bool {
        self.retention.is_some()
    }

    pub(super) fn set_retention(&self, keep_for: Option<Duration>) {
        if let Some(retention) = self.retention.as_ref().filter(|it| *it.borrow() != keep_for) {
            retention.send_replace(keep_for);
        }
    }

    pub(super) async fn exchange(&mut self, side: Option<MatrixSide>) {
        self.retention = side.as_ref().map(MatrixSide::retention);
        let (tell, told) = oneshot::channel();
        let _ = self.orders.send((side, tell)).await;
        let _ = told.await;
    }
}
