//! A TCP link that can be made to fail.

use std::time::Duration;

use stackchan_bridge::local_synapse::free_port;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::{mpsc, watch},
    task::JoinSet,
    time::{Instant, sleep_until},
};
use tokio_util::task::AbortOnDropHandle;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Open,
    Cut,
    Stalled,
    /// What the server sends comes this much later.
    Late(Duration),
    /// What the server sends comes twice.
    Doubling,
}

pub(crate) struct Relay {
    pub(crate) port: u16,
    state: watch::Sender<State>,
    _task: AbortOnDropHandle<()>,
}

impl Relay {
    pub(crate) async fn to(server: u16) -> Self {
        Self::between(free_port().unwrap(), server).await
    }

    pub(crate) async fn between(port: u16, server: u16) -> Self {
        let listener = TcpListener::bind(("127.0.0.1", port)).await.unwrap();
        let (state, states) = watch::channel(State::Open);
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(carry(client, server, states.clone()));
            }
        });
        Self { port, state, _task: AbortOnDropHandle::new(task) }
    }

    pub(crate) fn set(&self, state: State) {
        self.state.send_replace(state);
    }
}

async fn carry(mut client: TcpStream, server: u16, mut states: watch::Receiver<State>) -> Option<()> {
    let mut server = TcpStream::connect(("127.0.0.1", server)).await.ok()?;
    client.set_nodelay(true).and(server.set_nodelay(true)).ok()?;
    let (from_client, to_client) = client.split();
    let (from_server, to_server) = server.split();
    let up = pump(from_client, to_server, states.clone(), false);
    let down = pump(from_server, to_client, states.clone(), true);
    tokio::select! {
        biased;
        _ = states.wait_for(|state| *state == State::Cut) => None,
        ended = up => ended,
        ended = down => ended,
    }
}

async fn pump(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    states: watch::Receiver<State>,
    is_down: bool,
) -> Option<()> {
    let (queue, mut queued) = mpsc::channel(1024);
    let mut gate = states.clone();
    let read = async move {
        loop {
            let mut bytes = Vec::with_capacity(16 * 1024);
            let count = from.read_buf(&mut bytes).await.unwrap_or(0);
            let state = if is_down { *states.borrow() } else { State::Open };
            let delay = if let State::Late(delay) = state { delay } else { Duration::ZERO };
            let bytes = bytes.repeat(if state == State::Doubling { 2 } else { 1 });
            if queue.send((Instant::now() + delay, bytes)).await.is_err() || count == 0 {
                return std::future::pending().await;
            }
        }
    };
    let write = async {
        loop {
            let (due, bytes) = queued.recv().await?;
            sleep_until(due).await;
            gate.wait_for(|state| *state != State::Stalled).await.map(drop).ok()?;
            to.write_all(&bytes).await.ok().filter(|()| !bytes.is_empty())?;
        }
    };
    tokio::select! { ended = read => ended, ended = write => ended }
}
