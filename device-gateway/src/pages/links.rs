//! Where the pages are, as a phone must be told it, and which callers are those pages.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, Uri, header, uri::Authority};
use qrcode::{Color, EcLevel, QrCode};

use stackchan_protocol::text;

use crate::{
    api::{ApiErrorCode, Link},
    caller::host_in,
    denial::Denial,
    reachable_addresses,
};

pub(crate) struct Site {
    base: String,
    /// Only this machine can reach it.
    pub(crate) is_local: bool,
}

impl Site {
    /// The address by which the caller came, unless that is this machine's own and the gateway has another.
    /// A page of another site is refused.
    pub(crate) fn of(headers: &HeaderMap, bound: SocketAddr) -> Result<Self, Denial> {
        Self::check_origin(headers)?;
        let host = host_in(headers);
        if !is_loopback(&host) {
            let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
            return Ok(Self { base: origin.map_or_else(|| format!("http://{host}"), str::to_owned), is_local: false });
        }
        let address = reachable_addresses(bound).first().copied().unwrap_or(bound);
        Ok(Self { base: format!("http://{address}"), is_local: address.ip().is_loopback() })
    }

    /// One that the operator names, such as that of a tunnel.
    pub(crate) fn at(address: &str) -> Result<Self, Denial> {
        let base = address.trim().trim_end_matches('/');
        let is_fit = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.authority().is_some_and(|host| !host.as_str().contains('@'))
        };
        // Element fills in what follows a dollar sign.
        if base.contains(['?', '#', '$']) || !base.parse().is_ok_and(|uri| is_fit(&uri)) {
            return Err(Denial::bad_request(text!("refusal-widget-address")));
        }
        Ok(Self { base: base.to_owned(), is_local: false })
    }

    /// A browser names the calling page's site, and other callers name none.
    pub(crate) fn check_origin(headers: &HeaderMap) -> Result<(), Denial> {
        let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
        let origin = origin.to_str().unwrap_or_default();
        let site = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        if site.is_some_and(|site| site.eq_ignore_ascii_case(&host_in(headers))) {
            return Ok(());
        }
        let why = text!("refusal-other-site");
        Err(Denial::new(ApiErrorCode::Forbidden, why))
    }

    /// The same site by HTTPS, under the certificate's own name if it has one.
    pub(crate) fn by_https(&self, name: Option<&str>) -> Option<String> {
        let uri: Uri = self.base.parse().ok()?;
        let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        Some(format!("https://{}{port}", name.or(uri.host())?))
    }

    pub(crate) fn stage(&self, key: &str) -> Link {
        self.link(&format!("stage#key={key}"))
    }

    pub(crate) fn watch(&self, key: &str) -> Link {
        self.link(&format!("watch#key={key}"))
    }

    pub(crate) fn console(&self, token: &str) -> Link {
        self.link(&format!("console#token={token}"))
    }

    pub(crate) fn robot(&self, pass: &str) -> Link {
        self.link(&format!("robot#pass={pass}"))
    }

    /// A secret goes in the fragment, which no request carries and no proxy logs.
    fn link(&self, page: &str) -> Link {
        with_qr(format!("{}/{page}", self.base))
    }
}

pub(crate) fn with_qr(url: String) -> Link {
    let rows = |code: QrCode| {
        let row = |row: &[Color]| row.iter().map(|module| module.select('1', '0')).collect();
        code.to_colors().chunks(code.width()).map(row).collect()
    };
    Link { qr: QrCode::with_error_correction_level(&url, EcLevel::M).map(rows).unwrap_or_default(), url }
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = Authority::try_from(host) else { return true };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(host: &str, origin: Option<&str>, bound: &str) -> Result<Site, Denial> {
        let mut headers = HeaderMap::from_iter([(header::HOST, host.parse().unwrap())]);
        headers.extend(origin.map(|origin| (header::ORIGIN, origin.parse().unwrap())));
        Site::of(&headers, bound.parse().unwrap())
    }

    #[test]
    fn a_link_names_an_address_that_a_phone_can_reach() {
        let url = |host, origin| site(host, origin, "192.0.2.7:8780").unwrap().robot("p").url;
        assert_eq!(url("localhost:8780", None), "http://192.0.2.7:8780/robot#pass=p");
        assert_eq!(url("[::1]:8780", Some("http://[::1]:8780")), "http://192.0.2.7:8780/robot#pass=p");
        assert_eq!(url("booth.example", Some("https://booth.example")), "https://booth.example/robot#pass=p");
        assert!(site("127.0.0.1:8780", None, "127.0.0.1:8780").unwrap().is_local);
    }

    #[test]
    fn a_widget_s_address_is_a_plain_web_address() {
        assert_eq!(Site::at(" https://booth.example/ ").unwrap().watch("k").url, "https://booth.example/watch#key=k");
        for address in [
            "booth.example",
            "javascript:alert(1)",
            "https://me:secret@booth.example",
            "https://booth.example/$matrix_user_id",
        ] {
            assert!(Site::at(address).is_err(), "{address}");
        }
    }

    #[test]
    fn the_secure_site_is_on_the_same_port() {
        let site = site("localhost:8780", None, "192.0.2.7:8780").unwrap();
        assert_eq!(site.by_https(None).unwrap(), "https://192.0.2.7:8780");
        assert_eq!(site.by_https(Some("booth.example")).unwrap(), "https://booth.example:8780");
    }

    #[test]
    fn another_site_is_refused() {
        for origin in ["null", "http://pi:8781", "http://pi", "http://pi:8780.example", "file://pi:8780"] {
            assert!(site("pi:8780", Some(origin), "192.0.2.7:8780").is_err(), "{origin}");
        }
    }
}
