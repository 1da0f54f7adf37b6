//! The venue's notes, from files and from the console, kept ready to search and read again when they change.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::SystemTime};

use anyhow::{Result, ensure};
use stackchan_adapters::Notes;
use stackchan_gateway::{LocalDoor, api::NotesOwner};
use stackchan_protocol::{AgentId, ConversationId};
use tokio::{sync::Mutex, task::spawn_blocking};

use crate::{
    robot_settings::{self, names_robot},
    text_file,
    words::{describe_error, words},
};

pub(super) struct Library {
    files: Vec<robot_settings::Notes>,
    ready: Mutex<BTreeMap<Source, Ready>>,
}

/// Notes, with the version of the source that they were made from.
type Ready = (Version, Option<Arc<Notes>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    File(PathBuf),
    Console(NotesOwner),
}

/// A file's time and length, or the gateway's mark.
type Version = Option<(SystemTime, u64)>;

impl Library {
    /// Each file must be readable now.
    pub(super) fn of(files: &[robot_settings::Notes]) -> Result<Self> {
        for notes in files {
            let file = notes.file.display();
            ensure!(notes.robot.is_some() != notes.conversation.is_some(), words!("cli-config-notes-owner", file));
            text_file::read(&notes.file)?;
        }
        Ok(Self { files: files.to_vec(), ready: Mutex::default() })
    }

    /// The robot's own, and the conversation's. Never another robot's.
    pub(super) async fn notes_for(
        &self,
        door: &LocalDoor,
        agent: &AgentId,
        name: Option<&str>,
        conversation: &ConversationId,
    ) -> Vec<Arc<Notes>> {
        let is_for_it = |notes: &&robot_settings::Notes| {
            notes.conversation.as_ref() == Some(conversation)
                || notes.robot.as_ref().is_some_and(|robot| names_robot(robot, agent, name))
        };
        let files = self.files.iter().filter(is_for_it).map(|notes| Source::File(notes.file.clone()));
        let typed =
            [NotesOwner::Robot(agent.clone()), NotesOwner::Conversation(conversation.clone())].map(Source::Console);
        let sources: Vec<_> = files.chain(typed).collect();
        let mut ready = self.ready.lock().await;
        let mut all = Vec::new();
        for source in sources {
            let version = source.version(door);
            if ready.get(&source).is_none_or(|(known, _)| *known != version) {
                let door = door.clone();
                let to_read = source.clone();
                let notes = spawn_blocking(move || to_read.read(&door)).await.ok().flatten();
                ready.insert(source.clone(), (version, notes));
            }
            all.extend(ready[&source].1.clone());
        }
        all
    }
}

impl Source {
    fn version(&self, door: &LocalDoor) -> Version {
        match self {
            Self::File(path) => std::fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len()))),
            Self::Console(owner) => door.mark_of_notes(owner).map(|mark| (SystemTime::UNIX_EPOCH, mark)),
        }
    }

    fn read(&self, door: &LocalDoor) -> Option<Arc<Notes>> {
        let (name, text) = match self {
            Self::File(path) => {
                let text = text_file::read(path)
                    .inspect_err(|why| tracing::warn!("the robots go without these notes: {}", describe_error(why)));
                (path.file_name()?.to_string_lossy().into_owned(), text.ok()?)
            }
            Self::Console(owner @ NotesOwner::Robot(agent)) => (agent.to_string(), door.notes(owner)?),
            Self::Console(owner @ NotesOwner::Conversation(id)) => (id.to_string(), door.notes(owner)?),
            Self::Console(_) => return None,
        };
        (!text.trim().is_empty()).then(|| Arc::new(Notes::new(&name, &text)))
    }
}
