//! What the gateway gets from the rest of the program for the people in its rooms.

use std::sync::Arc;

use stackchan_adapters::Casting;
use stackchan_gateway::{RoomFile, RoomServices, Speech};

use crate::{config::Rooms, robots::Services};

pub(crate) fn with(settings: &Rooms, services: &Services) -> RoomServices {
    let mut for_rooms = RoomServices::default();
    for_rooms.says_direct_chats_aloud = settings.direct_chats_aloud;
    if let Some(transcriber) = services.transcriber.clone() {
        for_rooms.transcribe = Some(Arc::new(move |RoomFile { mime_type, bytes, .. }| {
            let transcriber = transcriber.clone();
            Box::pin(async move { transcriber.transcribe_message(&mime_type, bytes).await })
        }));
    }
    if settings.voice_replies && services.voices.iter().next().is_some() {
        let voices = services.voices.clone();
        for_rooms.record = Some(Arc::new(move |Speech { text, voice, number, .. }| {
            let voices = voices.clone();
            Box::pin(async move { voices.record_message(&text, &Casting { voice, number, guest: None }).await })
        }));
    }
    for_rooms
}
