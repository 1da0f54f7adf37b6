//! One turn of a remote agent: a message out, and a message or a task back.

use std::time::Duration;

use ::a2a::{Message, Part, Role, SendMessageResponse, Task, TaskState};
use stackchan_protocol::text;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::client::Client;

const FIRST_POLL: Duration = Duration::from_millis(50);
const SLOWEST_POLL: Duration = Duration::from_secs(1);
/// A task that began just as the turn ended can be cancelled only once its id has come.
const WAIT_FOR_ID: Duration = Duration::from_secs(10);

/// What the agent knows this conversation by.
#[derive(Debug, Clone, Default)]
pub(super) struct Thread {
    pub(super) context: Option<String>,
    /// A task that has asked for input, and gets the next message.
    pub(super) open_task: Option<String>,
}

pub(super) enum Outcome {
    /// Empty for a pass.
    Words(String),
    Failed(String),
    Withdrawn,
}

/// Returns the thread too, if the agent has taken the message.
pub(super) async fn take(
    client: &Client,
    thread: Thread,
    prompt: String,
    over: &CancellationToken,
) -> (Outcome, Option<Thread>) {
    let mut message = Message::new(Role::User, vec![Part::text(prompt)]);
    message.context_id = thread.context.clone();
    message.task_id = thread.open_task.clone();
    let mut sending = std::pin::pin!(client.send_message(message));
    let sent = match over.run_until_cancelled(&mut sending).await {
        Some(sent) => sent,
        None => timeout(WAIT_FOR_ID, sending)
            .await
            .unwrap_or_else(|_| Err(text!("running-no-answer").in_process_language())),
    };
    let task = match sent {
        Ok(SendMessageResponse::Task(task)) => task,
        Ok(SendMessageResponse::Message(reply)) => {
            let thread = Thread { context: reply.context_id.or(thread.context), open_task: None };
            return (Outcome::Words(words_in(&reply.parts)), Some(thread));
        }
        Err(why) => return (Outcome::Failed(why), None),
    };
    let id = task.id.clone();
    let mut next = Thread { context: Some(task.context_id.clone()), open_task: None };
    let outcome = match over.run_until_cancelled(follow(client, task, thread.open_task.is_some())).await {
        Some(Ok(task)) => {
            next.open_task = (task.status.state == TaskState::InputRequired).then_some(id);
            outcome_of(&task)
        }
        unfinished => {
            let _ = client.cancel_task(id).await;
            unfinished.and_then(Result::err).map_or(Outcome::Withdrawn, Outcome::Failed)
        }
    };
    (outcome, Some(next))
}

/// A task that has just been given its input may still show the question, so that is looked at once more.
async fn follow(client: &Client, mut task: Task, mut was_asking: bool) -> Result<Task, String> {
    let mut pause = FIRST_POLL;
    while matches!(task.status.state, TaskState::Submitted | TaskState::Working | TaskState::Unspecified)
        || (std::mem::take(&mut was_asking) && task.status.state == TaskState::InputRequired)
    {
        sleep(pause).await;
        pause = SLOWEST_POLL.min(pause * 3 / 2);
        task = client.get_task(task.id).await?;
    }
    Ok(task)
}

fn outcome_of(task: &Task) -> Outcome {
    let remark = task.status.message.as_ref().map(|message| words_in(&message.parts)).unwrap_or_default();
    let artifacts: Vec<_> = task.artifacts.iter().flatten().map(|artifact| words_in(&artifact.parts)).collect();
    let last_said = task.history.iter().flatten().next_back().filter(|message| message.role == Role::Agent);
    match task.status.state {
        TaskState::Completed => {
            let found =
                [artifacts.join("\n"), remark, last_said.map(|message| words_in(&message.parts)).unwrap_or_default()];
            Outcome::Words(found.into_iter().find(|words| !words.trim().is_empty()).unwrap_or_default())
        }
        TaskState::InputRequired => Outcome::Words(remark),
        TaskState::Rejected => Outcome::Words(String::new()),
        ref other => Outcome::Failed(text!("running-task-ended", state = format!("{other:?}")).in_process_language()),
    }
}

fn words_in(parts: &[Part]) -> String {
    parts.iter().filter_map(Part::as_text).collect()
}
