//! Installing Synapse once, into a Python environment of its own.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::Command,
};

use crate::words::words;

const VERSION: &str = "1.163.2";
const PYTHON_CHECK: &str = "import sys, venv; sys.exit(sys.version_info < (3, 10))";

/// A Python environment that has Synapse in it.
#[derive(Debug, Clone)]
pub struct Installation {
    pub(super) python: PathBuf,
}

/// `STACKCHAN_CACHE`, or else `stackchan-bridge` in the user's cache folder.
pub fn cache_dir() -> Result<PathBuf> {
    let default = || Some(directories::BaseDirs::new()?.cache_dir().join("stackchan-bridge"));
    let dir = std::env::var_os("STACKCHAN_CACHE").map(PathBuf::from).or_else(default);
    Ok(std::path::absolute(dir.with_context(|| words!("cli-synapse-no-cache"))?)?)
}

impl Installation {
    /// Finds Synapse in the cache, or installs it there and tells `progress` of each step.
    pub async fn ensure(mut progress: impl FnMut(&str)) -> Result<Self> {
        ensure!(!cfg!(windows), words!("cli-synapse-on-windows"));
        let folder = cache_dir()?.join(format!("synapse-{VERSION}"));
        let python = folder.join("bin").join("python");
        let done = folder.join("installed");
        let _lock = lock(&cache_dir()?).await?;
        // The link is dead once the Python that it was made from has been upgraded away.
        if done.exists() && python.exists() {
            return Ok(Self { python });
        }
        let system_python = find_python().await?;
        progress(&words!("cli-synapse-installing", version = VERSION, folder = folder.display()));
        let mut install = pip(&system_python, &folder, &python).await?;
        install.args(["install", "--no-input", "--disable-pip-version-check", "--retries", "2", "--prefer-binary"]);
        let mut fetched = 0;
        let show = |line: &str| {
            if let Some(package) = line.strip_prefix("Collecting ") {
                fetched += 1;
                let name = package.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next();
                progress(&format!("  {}", words!("cli-synapse-fetching", fetched, name = name.unwrap_or_default())));
            } else if line.starts_with("Installing collected") {
                progress(&format!("  {}", words!("cli-synapse-unpacking")));
            }
        };
        run(install.arg(format!("matrix-synapse=={VERSION}")), show)
            .await
            .with_context(|| words!("cli-synapse-pip-failed"))?;
        fs::write(done, "")?;
        Ok(Self { python })
    }
}

/// Keeps two demos from installing over each other.
async fn lock(cache: &Path) -> Result<File> {
    let file = fs::create_dir_all(cache).and_then(|()| File::create(cache.join("install.lock")));
    let file = file.with_context(|| words!("cli-synapse-cannot-write", folder = cache.display()))?;
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(file)
}

async fn find_python() -> Result<OsString> {
    let usual = ["python3", "python", "python3.13", "python3.12", "python3.11", "python3.10"].map(OsString::from);
    for python in std::env::var_os("STACKCHAN_PYTHON").map_or(usual.to_vec(), |chosen| vec![chosen]) {
        if run(Command::new(&python).args(["-c", PYTHON_CHECK]), |_| {}).await.is_ok() {
            return Ok(python);
        }
    }
    bail!(words!("cli-synapse-no-python"))
}

/// Makes the environment, and returns a pip for it. Debian's Python can make one with no pip inside.
async fn pip(system_python: &OsString, folder: &Path, python: &Path) -> Result<Command> {
    let venv = async |flags: &[&str]| {
        run(Command::new(system_python).args(["-m", "venv"]).args(flags).arg(folder), |_| {}).await
    };
    if venv(&["--clear"]).await.is_ok() {
        let mut pip = Command::new(python);
        pip.args(["-m", "pip"]);
        return Ok(pip);
    }
    let has_pip = run(Command::new(system_python).args(["-m", "pip", "--version"]), |_| {}).await;
    has_pip.ok().with_context(|| words!("cli-synapse-no-pip"))?;
    venv(&["--clear", "--without-pip"]).await.with_context(|| words!("cli-synapse-no-environment"))?;
    let mut pip = Command::new(system_python);
    pip.args(["-m", "pip", "--python"]).arg(python);
    Ok(pip)
}

/// The error is the last thing that the program complained of.
async fn run(command: &mut Command, mut on_line: impl FnMut(&str)) -> Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).env("PYTHONUNBUFFERED", "1");
    let mut child = command.kill_on_drop(true).spawn()?;
    let (stdout, mut stderr) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
    let mut complaints = Vec::new();
    let relay = async {
        let mut lines = BufReader::new(stdout).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            on_line(&String::from_utf8_lossy(&line));
        }
        Ok(())
    };
    tokio::try_join!(relay, stderr.read_to_end(&mut complaints))?;
    let status = child.wait().await?;
    let complaints = String::from_utf8_lossy(&complaints);
    let last = complaints.lines().rfind(|line| !line.trim().is_empty());
    ensure!(status.success(), "{}", last.map_or(status.to_string(), str::to_owned));
    Ok(())
}
