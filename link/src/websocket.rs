//! A wire over a WebSocket.

use std::{path::Path, sync::Arc, time::Duration};

use axum::{extract::ws::WebSocketUpgrade, response::Response};
use futures_util::{Sink, SinkExt, Stream, StreamExt, future::ready};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use stackchan_protocol::text;
use tokio_tungstenite::{
    Connector,
    tungstenite::{self, client::IntoClientRequest, http, protocol::WebSocketConfig},
};

use crate::{LinkAddress, LinkError, Wire};

/// The largest message is a room's view, with a card for each agent in it.
const MESSAGE_BYTES: usize = 4 * 1024 * 1024;
const READ_BUFFER_BYTES: usize = 8 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Connects to an appservice. With `ca_file`, its certificates are trusted in place of the system's.
pub async fn dial(address: &LinkAddress, ca_file: Option<&Path>) -> Result<Wire, LinkError> {
    let unreachable = |why: &dyn std::fmt::Display| {
        LinkError::Unreachable(text!("link-unreachable", address, why).in_process_language())
    };
    let mut request = address.url.as_str().into_client_request().map_err(|why| unreachable(&why))?;
    let bearer = format!("Bearer {}", address.token).parse().map_err(|why| unreachable(&why))?;
    request.headers_mut().insert(http::header::AUTHORIZATION, bearer);
    let config = WebSocketConfig::default().max_message_size(Some(MESSAGE_BYTES)).read_buffer_size(READ_BUFFER_BYTES);
    let connector = ca_file.map(connector_trusting).transpose().map_err(|why| unreachable(&why))?;

    let connecting = tokio_tungstenite::connect_async_tls_with_config(request, Some(config), true, connector);
    let (socket, _) = match tokio::time::timeout(CONNECT_TIMEOUT, connecting).await {
        Ok(Ok(connected)) => connected,
        Ok(Err(tungstenite::Error::Http(response))) if response.status() == http::StatusCode::FORBIDDEN => {
            return Err(LinkError::Refused(text!("link-unknown-token").in_process_language()));
        }
        Ok(Err(why)) if why.to_string().contains("CaUsedAsEndEntity") => {
            return Err(unreachable(&text!("link-authority-certificate").in_process_language()));
        }
        Ok(Err(why)) if why.to_string().contains("certificate") => {
            return Err(unreachable(&text!("link-private-certificate", why).in_process_language()));
        }
        Ok(Err(why)) => return Err(unreachable(&why)),
        Err(_) => return Err(unreachable(&text!("link-late").in_process_language())),
    };
    let (sink, stream) = socket.split();
    let sink = sink.with(|text: String| ready(Ok::<_, tungstenite::Error>(text.into())));
    let texts = stream.take_while(|message| ready(message.is_ok())).filter_map(|message| {
        ready(if let Ok(tungstenite::Message::Text(text)) = message { Some(text.to_string()) } else { None })
    });
    Ok(wire_over(sink, texts))
}

/// Completes a gateway's WebSocket, whose token the caller has checked.
pub fn accept<F>(upgrade: WebSocketUpgrade, serve: impl FnOnce(Wire) -> F + Send + 'static) -> Response
where
    F: Future<Output = ()> + Send + 'static,
{
    use axum::extract::ws::Message;

    upgrade.max_message_size(MESSAGE_BYTES).read_buffer_size(READ_BUFFER_BYTES).on_upgrade(|socket| {
        let (sink, stream) = socket.split();
        let sink = sink.with(|text: String| ready(Ok::<_, axum::Error>(text.into())));
        let texts = stream.take_while(|message| ready(message.is_ok())).filter_map(|message| {
            ready(if let Ok(Message::Text(text)) = message { Some(text.to_string()) } else { None })
        });
        serve(wire_over(sink, texts))
    })
}

fn wire_over(
    mut sink: impl Sink<String, Error: Send> + Unpin + Send + 'static,
    mut texts: impl Stream<Item = String> + Unpin + Send + 'static,
) -> Wire {
    let (wire, Wire { outgoing: to_wire, incoming: mut from_wire, .. }) = Wire::pair();
    tokio::spawn(async move {
        let write = async {
            while let Some(text) = from_wire.recv().await {
                sink.send(text).await.ok()?;
            }
            Some(())
        };
        let read = async {
            while let Some(text) = texts.next().await {
                to_wire.send(text).await.ok()?;
            }
            Some(())
        };
        // A write to a dead peer can hang, so it gets only a moment once the wire has been dropped.
        let abandoned = async {
            to_wire.closed().await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        };
        tokio::select! { _ = write => {}, _ = read => {}, () = abandoned => {} }
    });
    wire
}

fn connector_trusting(ca_file: &Path) -> Result<Connector, String> {
    let unusable = |why: &dyn std::fmt::Display| {
        text!("link-bad-certificate-file", path = ca_file.display(), why).in_process_language()
    };
    let mut roots = rustls::RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(ca_file).map_err(|why| unusable(&why))? {
        roots.add(certificate.map_err(|why| unusable(&why))?).map_err(|why| unusable(&why))?;
    }
    let builder = rustls::ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().map_err(|why| why.to_string())?;
    let config = builder.with_root_certificates(roots).with_no_client_auth();
    Ok(Connector::Rustls(Arc::new(config)))
}
