use std::{fmt, str::FromStr, sync::LazyLock};

use stackchan_protocol::text;
use url::Url;

/// Where an appservice serves the link.
pub const PATH: &str = "/link";

/// The one string that a gateway needs: a `ws` or `wss` URL, with the venue's token after a `#`.
#[derive(Clone, PartialEq, Eq)]
pub struct LinkAddress {
    pub(crate) url: Url,
    pub(crate) token: String,
}

impl LinkAddress {
    /// Joins the two without checking them, as parsing a string would.
    pub fn new(url: Url, token: String) -> Self {
        Self { url, token }
    }

    /// The whole string. `Display` and `Debug` leave the token out.
    pub fn reveal(&self) -> String {
        format!("{}#{}", self.url, self.token)
    }
}

impl FromStr for LinkAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The error is a `&'static str`, so it keeps the language of its first use.
        static WRONG: LazyLock<String> = LazyLock::new(|| text!("link-bad-address").in_process_language());
        let (url, token) = text.trim().split_once('#').ok_or_else(|| WRONG.as_str())?;
        let url =
            Url::parse(url).ok().filter(|url| matches!(url.scheme(), "ws" | "wss")).ok_or_else(|| WRONG.as_str())?;
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(WRONG.as_str());
        }
        Ok(Self { url, token: token.to_owned() })
    }
}

impl fmt::Display for LinkAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}

impl fmt::Debug for LinkAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
