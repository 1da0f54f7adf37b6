//! Where gateways on other machines dial in. It is apart from the homeserver's listener, since it faces the Internet.

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::get,
    serve::{Listener, ListenerExt},
};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use stackchan_link::{HttpLimits, serve_http};
use stackchan_protocol::text;
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

use crate::{Error, VenueTokens, bridge::Bridge, routes::bearer_token};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_HANDSHAKES: usize = 256;
/// How soon a change to the tokens takes effect.
const TOKEN_CHECK: Duration = Duration::from_secs(1);

/// Where an appservice waits for gateways.
#[derive(Debug, Clone)]
pub struct LinkListener {
    /// The local address and port to bind.
    pub address: SocketAddr,
    /// `None` serves plain `ws`.
    pub tls: Option<Tls>,
}

/// PEM files.
#[derive(Debug, Clone)]
pub struct Tls {
    /// The certificate chain.
    pub certificate: PathBuf,
    /// The certificate's private key.
    pub key: PathBuf,
}

impl LinkListener {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.tls.as_ref().map(acceptor).transpose().map(drop)
    }
}

/// An appservice that serves only the venue in its own process opens no port until another has been added.
pub(crate) async fn serve(bridge: Arc<Bridge>, tokens: VenueTokens, config: &LinkListener) -> Result<(), Error> {
    let acceptor = config.tls.as_ref().map(acceptor).transpose()?;
    while bridge.hub.settings.own_venue.is_some() && tokens.names().is_ok_and(|names| names.is_empty()) {
        tokio::time::sleep(TOKEN_CHECK).await;
    }
    let cannot_listen = |error| Error::Listen { key: "link.listen", address: config.address, error };
    let tcp = TcpListener::bind(config.address).await.map_err(cannot_listen)?;
    let tcp = tcp.tap_io(|stream| drop(stream.set_nodelay(true)));
    let routes = Router::new().route(stackchan_link::PATH, get(upgrade)).with_state((bridge, tokens));
    tracing::info!("gateways can dial in at {} ({})", config.address, if acceptor.is_some() { "wss" } else { "ws" });
    let limits = HttpLimits::default();
    let never = match acceptor {
        Some(acceptor) => serve_http(TlsListener { tcp, acceptor, handshakes: JoinSet::new() }, routes, limits).await,
        None => serve_http(tcp, routes, limits).await,
    };
    match never {}
}

async fn upgrade(
    State((bridge, tokens)): State<(Arc<Bridge>, VenueTokens)>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let token = bearer_token(&headers).unwrap_or_default().to_owned();
    match tokens.venue_with(&token) {
        Ok(Some(name)) if bridge.hub.settings.own_venue.as_ref() == Some(&name) => {
            stackchan_link::accept(upgrade, async move |wire| {
                wire.refuse(&text!("link-own-venue", name).in_process_language()).await;
            })
        }
        Ok(Some(name)) => {
            stackchan_link::accept(upgrade, async move |wire| bridge.serve(name, wire, revoked(tokens, token)))
        }
        Ok(None) => StatusCode::FORBIDDEN.into_response(),
        Err(why) => {
            tracing::error!("cannot check a venue's token: {why}");
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
    }
}

/// A file that cannot be read for a moment revokes nobody.
async fn revoked(tokens: VenueTokens, token: String) {
    while !tokens.venue_with(&token).is_ok_and(|venue| venue.is_none()) {
        tokio::time::sleep(TOKEN_CHECK).await;
    }
}

fn acceptor(tls: &Tls) -> Result<TlsAcceptor, Error> {
    let unusable = |file: &PathBuf, why: &dyn std::fmt::Display| Error::Config(format!("{}: {why}", file.display()));
    let chain = CertificateDer::pem_file_iter(&tls.certificate).and_then(Iterator::collect);
    let chain = chain.map_err(|why| unusable(&tls.certificate, &why))?;
    let key = PrivateKeyDer::from_pem_file(&tls.key).map_err(|why| unusable(&tls.key, &why))?;
    Ok(stackchan_link::tls_for_serving(chain, key).map_err(|why| unusable(&tls.certificate, &why))?.into())
}

/// Handshakes run side by side, so that a client which stalls holds up no other.
struct TlsListener<L> {
    tcp: L,
    acceptor: TlsAcceptor,
    handshakes: JoinSet<Option<(TlsStream<TcpStream>, SocketAddr)>>,
}

impl<L: Listener<Io = TcpStream, Addr = SocketAddr>> Listener for TlsListener<L> {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, Self::Addr) {
        loop {
            tokio::select! {
                (stream, address) = self.tcp.accept(), if self.handshakes.len() < MOST_HANDSHAKES => {
                    let handshake = tokio::time::timeout(HANDSHAKE_TIMEOUT, self.acceptor.accept(stream));
                    self.handshakes.spawn(async move { Some((handshake.await.ok()?.ok()?, address)) });
                }
                Some(done) = self.handshakes.join_next() => {
                    if let Ok(Some(connection)) = done {
                        return connection;
                    }
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<Self::Addr> {
        self.tcp.local_addr()
    }
}
