//! A TCP link that can be made to fail.

use std::time::Duration;

use serde_json::json;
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

use crate::rig::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Open,
    Cut,
    Stalled,
    /// What the server sends comes this much later.
    Late(Duration),
    /// Both ways take this much longer.
    Far(Duration),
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

    async fn between(port: u16, server: u16) -> Self {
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

    /// Before the homeserver starts: other servers reach it only through this.
    pub(crate) async fn before_federation_of(site: &mut Site) -> Self {
        let known_port = site.synapse.server_name().rsplit(':').next().unwrap().parse().unwrap();
        let real_port = free_port().unwrap();
        let listener = |port: u16, serves: &str| json!({"port": port, "type": "http", "bind_addresses": ["127.0.0.1"], "tls": serves == "federation", "resources": [{"names": [serves]}]});
        let listeners = json!([listener(site.synapse.client_port(), "client"), listener(real_port, "federation")]);
        site.synapse.settings.insert("listeners".to_owned(), listeners);
        Self::between(known_port, real_port).await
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
            let state = *states.borrow();
            let state = if is_down || matches!(state, State::Far(_)) { state } else { State::Open };
            let delay = if let State::Late(delay) | State::Far(delay) = state { delay } else { Duration::ZERO };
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
