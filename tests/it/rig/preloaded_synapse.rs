//! The one loaded Synapse that the tests share.
//!
//! Each test still has a database and ports of its own, since a homeserver takes one appservice with our names.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::OnceLock,
};

use stackchan_bridge::local_synapse::Synapse;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/rig/preloaded_synapse.py");

struct Preloaded {
    socket: PathBuf,
    /// It holds the pipe whose closing ends the process.
    _process: Child,
}

/// From now on the homeserver starts as a fork of the shared process. That needs epoll, so it is for Linux only.
pub(super) fn share(synapse: &mut Synapse) {
    static SHARED: OnceLock<Preloaded> = OnceLock::new();
    if cfg!(target_os = "linux") {
        let shared = SHARED.get_or_init(|| load(synapse.python()));
        let mut arguments = Vec::from(["-S", SCRIPT, "run"].map(OsString::from));
        arguments.push(shared.socket.clone().into());
        synapse.launcher = Some(arguments);
    }
}

fn load(python: &Path) -> Preloaded {
    let socket = std::env::temp_dir().join(format!("stackchan-synapse-{:x}", rand::random::<u64>()));
    let mut command = Command::new(python);
    command.args(["-I", SCRIPT, "serve"]).arg(&socket).stdin(Stdio::piped()).stdout(Stdio::piped());
    // Through a proxy, its list of allowed addresses would not hold.
    for name in ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"] {
        command.env_remove(name);
    }
    let mut process = command.spawn().unwrap();
    let mut answer = String::new();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "ready\n", "Synapse could not be loaded");
    Preloaded { socket, _process: process }
}
