//! How many robots may be connected, and how many of those that one address has not yet introduced.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, PoisonError},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MOST_SOCKETS: usize = 128;
const MOST_NEWCOMERS_PER_ADDRESS: usize = 16;

pub(super) struct Places {
    sockets: Arc<Semaphore>,
    newcomers: Mutex<HashMap<IpAddr, Arc<Semaphore>>>,
}

pub(super) struct Place {
    pub(super) socket: OwnedSemaphorePermit,
    /// Held until the robot has said hello.
    pub(super) newcomer: OwnedSemaphorePermit,
}

impl Places {
    pub(super) fn new() -> Self {
        Self { sockets: Arc::new(Semaphore::new(MOST_SOCKETS)), newcomers: Mutex::default() }
    }

    pub(super) fn take(&self, address: IpAddr) -> Result<Place, String> {
        let mut newcomers = self.newcomers.lock().unwrap_or_else(PoisonError::into_inner);
        newcomers.retain(|_, places| places.available_permits() < MOST_NEWCOMERS_PER_ADDRESS);
        let of_address =
            newcomers.entry(address).or_insert_with(|| Arc::new(Semaphore::new(MOST_NEWCOMERS_PER_ADDRESS)));
        let newcomer = of_address.clone().try_acquire_owned();
        let newcomer = newcomer.map_err(|_| "too many robots at this address have yet to say hello\n".to_owned())?;
        let socket = self.sockets.clone().try_acquire_owned();
        Ok(Place { socket: socket.map_err(|_| format!("{MOST_SOCKETS} robots are connected already\n"))?, newcomer })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_says_nothing_leaves_room_for_others_and_one_that_greets_is_not_held_to_that() {
        let places = Places::new();
        let [loud, other] = [[10, 0, 0, 1], [10, 0, 0, 2]].map(IpAddr::from);
        let silent: Vec<_> = (0..MOST_SOCKETS).filter_map(|_| places.take(loud).ok()).collect();
        assert_eq!(silent.len(), MOST_NEWCOMERS_PER_ADDRESS);
        let greeted: Vec<_> = (0..MOST_SOCKETS).filter_map(|_| Some(places.take(other).ok()?.socket)).collect();
        assert_eq!(greeted.len(), MOST_SOCKETS - MOST_NEWCOMERS_PER_ADDRESS);
    }
}
