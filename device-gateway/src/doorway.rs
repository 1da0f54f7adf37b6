//! Sockets that have not yet said who they are. When there are too many the oldest goes, never the newest, so a crowd
//! that says nothing cannot keep out a device that greets at once.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub(crate) struct Doorway {
    most: usize,
    waiting: Arc<Mutex<Waiting>>,
}

#[derive(Default)]
struct Waiting {
    arrivals: u64,
    by_arrival: BTreeMap<u64, (IpAddr, CancellationToken)>,
}

/// A place in the doorway, which is given up when this is dropped.
pub(crate) struct Ticket {
    doorway: Doorway,
    arrival: u64,
    pub(crate) pushed_out: CancellationToken,
}

impl Doorway {
    /// One address may have half of the places.
    pub(crate) fn new(most: usize) -> Self {
        Self { most, waiting: Arc::default() }
    }

    pub(crate) fn enter(&self, address: IpAddr) -> Ticket {
        let mut waiting = self.lock();
        let mut of_address = waiting.by_arrival.iter().filter(|(_, (other, _))| *other == address);
        let oldest = if of_address.clone().count() >= self.most / 2 {
            of_address.next()
        } else if waiting.by_arrival.len() >= self.most {
            waiting.by_arrival.first_key_value()
        } else {
            None
        };
        if let Some((_, pushed_out)) = oldest.map(|(arrival, _)| *arrival).and_then(|it| waiting.by_arrival.remove(&it))
        {
            pushed_out.cancel();
        }
        waiting.arrivals += 1;
        let ticket = Ticket { doorway: self.clone(), arrival: waiting.arrivals, pushed_out: CancellationToken::new() };
        waiting.by_arrival.insert(ticket.arrival, (address, ticket.pushed_out.clone()));
        ticket
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.doorway.lock().by_arrival.remove(&self.arrival);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_pushes_out_its_own_oldest_and_only_then_anyone_s() {
        let doorway = Doorway::new(4);
        let at = |last: u8| IpAddr::from([192, 0, 2, last]);
        let tickets = [1, 2, 2, 2].map(|address| doorway.enter(at(address)));
        let pushed_out = || tickets.each_ref().map(|ticket| ticket.pushed_out.is_cancelled());
        assert_eq!(pushed_out(), [false, true, false, false]);
        drop(doorway.enter(at(3)));
        let _others = [3, 4].map(|address| doorway.enter(at(address)));
        assert_eq!(pushed_out(), [true, true, false, false]);
    }
}
