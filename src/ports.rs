//! The ports that are used unless the configuration names others.

pub(crate) const GATEWAY_PORT: u16 = 8780;
pub(crate) const APPSERVICE_PORT: u16 = 8781;
