//! What the pages are served by HTTPS with.

use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use stackchan_link::tls_for_serving;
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
        Ok(Self { acceptor: tls_for_serving(chain, key).map_err(|why| why.to_string())?.into(), name })
    }
}
