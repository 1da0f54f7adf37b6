//! A robot's body for a rehearsal. It has its own sentences voiced, and then plays them in no time.

use std::{sync::Arc, time::Instant};

use stackchan_adapters::{Casting, Voices};
use stackchan_gateway::{LocalDoor, Standing};
use stackchan_protocol::{DeviceFrame, GatewayFrame, Hello, Join, Played, StackChanAgentCard};
use tokio::sync::watch;

/// `first_sound` is set when a sentence could begin to sound, unless it is set already.
pub(super) async fn run(
    door: LocalDoor,
    mut card: StackChanAgentCard,
    voices: Arc<Voices>,
    first_sound: watch::Sender<Option<Instant>>,
) {
    card.capabilities.shell = true;
    card.capabilities.sentences = true;
    let you = card.agent_id.clone();
    let (to_gateway, mut from_gateway) = door.connect(Standing::Own);
    let mut outgoing = Some(DeviceFrame::Hello(Box::new(Hello::new(card, String::new(), String::new(), None))));
    loop {
        if let Some(frame) = outgoing {
            let _ = to_gateway.send(frame).await;
        }
        outgoing = match from_gateway.recv().await {
            None => return,
            Some(GatewayFrame::Invite(it)) => {
                Some(DeviceFrame::Join(Join { conversation_id: it.conversation_id, seat: it.seat }))
            }
            Some(GatewayFrame::Play(play)) => {
                if play.speaker.id.as_str() == you.as_str() && first_sound.borrow().is_none() {
                    if voices.iter().next().is_some()
                        && let Err(why) = voices.record(&play.text, &Casting::default()).await
                    {
                        tracing::warn!("this time to first sound is without a voice: {why}");
                    }
                    first_sound.send_replace(Some(Instant::now()));
                }
                Some(DeviceFrame::Played(Played { play_id: play.play_id, error: None }))
            }
            Some(_) => None,
        };
    }
}
