//! Finding ports that nothing listens on.

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::{
        LazyLock,
        atomic::{AtomicU32, Ordering},
    },
};

use anyhow::{Context, Result};

use crate::words::words;

/// A free port below those that systems hand out by themselves, so that it is still free when a server restarts.
pub fn free_port() -> Result<u16> {
    const FIRST: u32 = 20_000;
    const COUNT: u32 = 12_000;
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| rand::random_range(0..COUNT).into());
    // Every other one, since an appservice's link takes the port after its own.
    let mut ports = (0..COUNT).map(|_| (FIRST + NEXT.fetch_add(2, Ordering::Relaxed) % COUNT) as u16);
    ports.find(|port| is_free(*port) && is_free(port + 1)).with_context(|| words!("cli-synapse-no-port"))
}

/// Whether a listener could take the port on loopback just now.
pub fn is_free(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()
}
