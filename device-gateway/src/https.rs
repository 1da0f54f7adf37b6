//! What the pages are served by HTTPS with.

use std::sync::Arc;

use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use stackchan_protocol::text;
use tokio_rustls::TlsAcceptor;

/// A certificate with its key.
#[derive(Clone)]
pub struct Https {
    pub(crate) acceptor: TlsAcceptor,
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
