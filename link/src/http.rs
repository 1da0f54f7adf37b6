//! Serving HTTP within limits, which axum's own server does not have. Both ends of the link listen this way.

use std::{
    collections::HashMap,
    convert::Infallible,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo, http::Request, serve::Listener};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    sync::Semaphore,
    time::timeout,
};

const HEAD_BYTES: usize = 32 * 1024;
/// Connections beyond the limits that are being told so. More are closed without a word.
const MOST_REFUSALS: usize = 64;
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(1);
const REFUSAL: &str = "HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\n\r\n\
    too many connections are open; try again\n";

/// A connection stops counting once it is a WebSocket, since those have limits of their own.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct HttpLimits {
    /// The most that are open at once. Further ones get a 503.
    pub connections: usize,
    /// So that one machine cannot shut out the others.
    pub from_one_address: usize,
    /// For a request's headers, and so also for an idle connection.
    pub patience: Duration,
}

impl Default for HttpLimits {
    fn default() -> Self {
        Self { connections: 4096, from_one_address: 1024, patience: Duration::from_secs(30) }
    }
}

/// Handlers can extract the `ConnectInfo<SocketAddr>`. Requests in hand are finished even if this is dropped.
pub async fn serve_http(
    mut listener: impl Listener<Addr = SocketAddr>,
    routes: Router,
    limits: HttpLimits,
) -> Infallible {
    let open = Arc::<Mutex<OpenConnections>>::default();
    let refusals = Arc::new(Semaphore::new(MOST_REFUSALS));
    // Otherwise the routes are built anew for each request.
    let routes = TowerToHyperService::new(routes.with_state(()));
    loop {
        let (stream, address) = listener.accept().await;
        let Some(place) = Place::take(&open, address.ip(), limits) else {
            if let Ok(refusal) = refusals.clone().try_acquire_owned() {
                tokio::spawn(async move { drop((timeout(REFUSAL_TIMEOUT, refuse(stream)).await, refusal)) });
            }
            continue;
        };
        let routes = routes.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(address));
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits.patience)
            .max_buf_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        tokio::spawn(async move { drop((connection.await, place)) });
    }
}

async fn refuse(mut stream: impl AsyncRead + AsyncWrite + Unpin) -> std::io::Result<()> {
    stream.write_all(REFUSAL.as_bytes()).await?;
    stream.shutdown().await?;
    // A close with the request unread would reset the connection, and could take the answer with it.
    tokio::io::copy(&mut stream.take(HEAD_BYTES as u64), &mut tokio::io::sink()).await.map(drop)
}

#[derive(Default)]
struct OpenConnections {
    all: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// One connection's share of the limits.
struct Place(Arc<Mutex<OpenConnections>>, IpAddr);

impl Place {
    fn take(shared: &Arc<Mutex<OpenConnections>>, address: IpAddr, limits: HttpLimits) -> Option<Self> {
        let mut open = shared.lock().unwrap_or_else(PoisonError::into_inner);
        if open.all >= limits.connections || open.by_address.get(&address) >= Some(&limits.from_one_address) {
            return None;
        }
        open.all += 1;
        *open.by_address.entry(address).or_default() += 1;
        Some(Self(shared.clone(), address))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        open.all -= 1;
        if let Some(others) = open.by_address.remove(&self.1).map(|count| count - 1).filter(|others| *others > 0) {
            open.by_address.insert(self.1, others);
        }
    }
}
