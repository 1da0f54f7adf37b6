//! HTTPS on the port that robots speak plain HTTP to. A connection's first byte tells which it is.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    task::{Context, Poll, ready},
};

use axum::serve::Listener;
use futures_util::future::BoxFuture;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    sync::watch,
};
use tokio_rustls::TlsAcceptor;

use crate::Fittings;

/// No HTTP method begins with it.
const TLS_HANDSHAKE: u8 = 0x16;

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
