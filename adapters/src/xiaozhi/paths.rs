//! Where these robots find a gateway.

/// What a robot's `ota_url` must lead to.
pub const BOOT_PATH: &str = "/xiaozhi/ota/";
pub const SOCKET_PATH: &str = "/xiaozhi/v1/";
/// What stackchan-mcp looks for by mDNS.
pub const MCP_SERVICE: &str = "_stackchan-mcp._tcp.local.";
