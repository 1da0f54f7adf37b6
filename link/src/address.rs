use std::{fmt, str::FromStr};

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
        const WRONG: &str =
            "a link looks like wss://HOST/link#TOKEN; copy the whole line that `venue add` printed, in quotes";
        let (url, token) = text.trim().split_once('#').ok_or(WRONG)?;
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "ws" | "wss")).ok_or(WRONG)?;
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(WRONG);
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
