//! Where these robots find a gateway.

/// What a robot's `ota_url` must lead to.
pub const BOOT_PATH: &str = "/xiaozhi/ota/";
/// Where a robot opens its WebSocket, as the answer at [`BOOT_PATH`] tells it to.
pub const SOCKET_PATH: &str = "/xiaozhi/v1/";
/// What stackchan-mcp looks for by mDNS.
pub const MCP_SERVICE: &str = "_stackchan-mcp._tcp.local.";
