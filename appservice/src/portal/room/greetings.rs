//! Telling each person of `!sc help`, once: as they enter, or else as they first write.

use ruma::UserId;
use stackchan_protocol::{Language, text};
use stackchan_store::{Batch, Log, Result, Table};
use tokio::time::Instant;

use super::{Fixtures, Room, notices};
use crate::ration::Ration;

const MOST_REMEMBERED: u64 = 10_000;

pub(super) struct Greetings {
    greeted: Table<()>,
    order: Log<String>,
    ration: Ration,
}

impl Greetings {
    pub(super) fn open(Fixtures { store, key, .. }: &Fixtures) -> Result<Self> {
        let name = format!("greeted {key}");
        Ok(Self { greeted: Table::new(store, &name), order: Log::open(store, &name)?, ration: Ration::default() })
    }

    /// One whom the ration leaves out is greeted the next time.
    pub(super) fn greet(&mut self, room: &mut Room, user: &UserId, used: Option<Language>) -> Result<()> {
        let is_due =
            notices::speaks_for_all(room) && room.state().is_a_person(user) && !self.greeted.contains(user.as_str())?;
        if !is_due || !self.ration.take_one(Instant::now()) {
            return Ok(());
        }
        let words = text!("room-welcome", name = room.state().person(user).name);
        let mut batch = Batch::default();
        notices::queue(room, &mut batch, words.in_language(notices::language(room, used)));
        self.remember(&mut batch, user)?;
        room.fixtures.store.apply(batch)
    }

    /// Also for one who has typed a command, and so needs no telling.
    pub(super) fn remember(&mut self, batch: &mut Batch, user: &UserId) -> Result<()> {
        if self.greeted.contains(user.as_str())? {
            return Ok(());
        }
        self.greeted.put(batch, user.as_str(), &());
        self.order.append(batch, &user.to_string());
        if self.order.count() >= MOST_REMEMBERED {
            for (number, oldest) in self.order.read(0, 1)? {
                self.order.trim(batch, number);
                self.greeted.remove(batch, &oldest);
            }
        }
        Ok(())
    }
}
