//! Putting the stage into its conversation's room, and taking it out.

use stackchan_link::Favour;
use stackchan_protocol::{ConversationId, text};
use tokio::sync::mpsc;

use crate::{
    api::Link,
    data::Widget,
    denial::Denial,
    engine::{self, Engine, Message},
    pages::Site,
};

/// The link of an earlier one stops working once the room has taken this.
pub(crate) async fn add(engine: &mpsc::Sender<Message>, site: &Site) -> Result<Link, Denial> {
    let id = engine::look(engine, Engine::staged).await.ok_or_else(Denial::stopping)??;
    let widget = Widget::of(id.clone());
    let link = site.watch(&widget.key);
    // A member's app opens the link as soon as it is in the room.
    let before = replace(engine, Some(widget)).await?;
    if let Err(why) = ask_room(engine, id.clone(), Some(link.url.clone())).await {
        replace(engine, before).await?;
        return Err(why);
    }
    if let Some(old) = before.filter(|old| old.conversation != id)
        && ask_room(engine, old.conversation.clone(), None).await.is_err()
    {
        tracing::warn!("the old widget no longer works, but is still listed in the room of {}", old.conversation);
    }
    Ok(link)
}

/// The link stops working whether or not the room can be reached.
pub(crate) async fn revoke(engine: &mpsc::Sender<Message>) -> Result<(), Denial> {
    let widget = replace(engine, None).await?.ok_or_else(|| Denial::not_found(text!("refusal-no-widget")))?;
    let listed = |_| Denial::refused(text!("refusal-widget-listed"));
    ask_room(engine, widget.conversation, None).await.map_err(listed)
}

async fn replace(engine: &mpsc::Sender<Message>, widget: Option<Widget>) -> Result<Option<Widget>, Denial> {
    engine::act(engine, |engine| engine.set_widget(widget)).await.ok_or_else(Denial::stopping)
}

async fn ask_room(
    engine: &mpsc::Sender<Message>,
    conversation: ConversationId,
    url: Option<String>,
) -> Result<(), Denial> {
    let line = engine::look(engine, Engine::line).await.ok_or_else(Denial::stopping)??;
    Denial::unless_done(line.ask(Favour::SetWidget { conversation, url }).await).map(drop)
}
