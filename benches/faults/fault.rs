//! What can go wrong.

use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fault {
    /// 0 is the home's, and 1 the follower's.
    pub(crate) side: usize,
    pub(crate) kind: Kind,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    Kill(Part),
    /// It is asked to stop, as by a service manager.
    Stop(Part),
    /// Connections are reset, and new ones too.
    Cut(Link),
    /// Nothing gets through and nothing says so, as on bad Wi-Fi. What waited comes at the end.
    Stall(Link),
    /// For the gateway and the appservice, and back at the end.
    ClockJump {
        seconds: i32,
    },
    FullDisk(Part),
    /// The homeserver answers 429 to every event.
    TooManyRequests,
    /// It says that it has taken each parcel of the lane, and has not.
    LaneLost,
    /// It answers 429 to each.
    LaneRefused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Device(usize),
    Gateway,
    Appservice,
    Homeserver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    Device(usize),
    ToAppservice,
    ToHomeserver,
    /// The homeserver's pushes.
    FromHomeserver,
    /// Into this side's homeserver.
    Federation,
}

impl Fault {
    pub(crate) fn random(random: &mut StdRng) -> Self {
        let device = random.random_range(0..2);
        let part = *[Part::Device(device), Part::Gateway, Part::Appservice, Part::Homeserver].choose(random).unwrap();
        let links =
            [Link::Device(device), Link::ToAppservice, Link::ToHomeserver, Link::FromHomeserver, Link::Federation];
        let link = *links.choose(random).unwrap();
        let stop = if matches!(part, Part::Gateway | Part::Appservice) { Kind::Stop(part) } else { Kind::Kill(part) };
        let of_lane = *[Kind::LaneLost, Kind::LaneRefused].choose(random).unwrap();
        let kind = *[Kind::Kill(part), stop, Kind::Cut(link), Kind::Stall(link), of_lane].choose(random).unwrap();
        Self { side: random.random_range(0..2), kind }
    }

    /// Whether the side's own robots cannot be expected to talk meanwhile.
    pub(crate) fn stops_its_venue(&self) -> bool {
        match self.kind {
            Kind::Kill(part) | Kind::Stop(part) | Kind::FullDisk(part) => {
                matches!(part, Part::Gateway | Part::Device(_))
            }
            Kind::Cut(link) | Kind::Stall(link) => matches!(link, Link::Device(_)),
            Kind::ClockJump { .. } | Kind::TooManyRequests | Kind::LaneLost | Kind::LaneRefused => false,
        }
    }
}
