//! HTTPS on the port that robots speak plain HTTP to. A connection's first byte tells which it is.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::serve::Listener;
use futures_util::future::BoxFuture;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use stackchan_protocol::text;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    sync::watch,
};
use tokio_rustls::TlsAcceptor;

use crate::Fittings;

/// No HTTP method begins with it.
const TLS_HANDSHAKE: u8 = 0x16;

/// A certificate with its key.
#[derive(Clone)]
pub struct Https {
    acceptor: TlsAcceptor,
    pub(crate) name: Option<String>,
}

impl Https {
    /// `name` is the host that the certificate is for, if phones are to use that in place of the gateway's address.
    pub fn from_pem(chain: &str, key: &str, name: Option<String>) -> Result<Self, String> {
        let chain: Result<_, _> = CertificateDer::pem_slice_iter(chain.as_bytes()).collect();
        let chain = chain.map_err(|why| why.to_string())?;
        // The parser's own words could quote the key.
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|_| text!("start-no-private-key").in_process_language())?;
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key));
        Ok(Self { acceptor: Arc::new(config.map_err(|why| why.to_string())?).into(), name })
    }
}

pub(crate) struct EitherWay<L> {
    pub(crate) tcp: L,
    pub(crate) fittings: watch::Receiver<Fittings>,
}

pub(crate) trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

/// The handshake is a part of the first read, so the server's limits and timeouts cover it.
pub(crate) enum Connection {
    Opening(BoxFuture<'static, io::Result<Box<dyn Io>>>),
    Open(Box<dyn Io>),
    Failed,
}

impl<L: Listener<Io = TcpStream, Addr = SocketAddr>> Listener for EitherWay<L> {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let (stream, address) = self.tcp.accept().await;
        let connection = match &self.fittings.borrow().https {
            Some(https) => Connection::Opening(Box::pin(open(stream, https.acceptor.clone()))),
            None => Connection::Open(Box::new(stream)),
        };
        (connection, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}

async fn open(stream: TcpStream, acceptor: TlsAcceptor) -> io::Result<Box<dyn Io>> {
    let mut first = [0];
    stream.peek(&mut first).await?;
    Ok(if first == [TLS_HANDSHAKE] { Box::new(acceptor.accept(stream).await?) } else { Box::new(stream) })
}

impl Connection {
    fn poll_open(&mut self, context: &mut Context) -> Poll<io::Result<Pin<&mut dyn Io>>> {
        if let Self::Opening(opening) = self {
            *self = ready!(opening.as_mut().poll(context)).map_or(Self::Failed, Self::Open);
        }
        Poll::Ready(match self {
            Self::Open(stream) => Ok(Pin::new(&mut **stream)),
            _ => Err(io::ErrorKind::ConnectionAborted.into()),
        })
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        ready!(self.get_mut().poll_open(context))?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        ready!(self.get_mut().poll_open(context))?.poll_write(context, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        ready!(self.get_mut().poll_open(context))?.poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        ready!(self.get_mut().poll_open(context))?.poll_shutdown(context)
    }
}
