//! Two venues' lanes, with the parcels and the time handed over by the test.

use ruma::{device_id, room_id};
use stackchan_protocol::{Act, ConversationEvent, ParticipantKind, ParticipantRef};

use super::*;
use crate::mapping::{EVENT, OnLane};

const SECOND: Duration = Duration::from_secs(1);

struct End {
    lane: Lane,
    names: Names,
}

impl End {
    fn new(venue: &str, other: &str) -> Self {
        let names_of = |venue: &str| Names::new(&venue.parse().unwrap(), &"example.org".parse().unwrap());
        let mut lane = Lane::new(Announcement::Device("D".into()));
        let host = names_of(other).host;
        let on_lane = [(host.clone(), OnLane { name: other.into(), device: "D".into() })].into();
        lane.set_company(Company { on_lane, off_lane: None }, true);
        lane.set_met(&host, true);
        Self { lane, names: names_of(venue) }
    }

    fn says(&mut self, text: &str, now: Instant) {
        let sender = ParticipantRef { id: "a".parse().unwrap(), name: "a".into(), kind: ParticipantKind::Agent };
        let event =
            ConversationEvent::new("lobby".parse().unwrap(), "e".parse().unwrap(), sender, Act::Inform, text.into());
        self.lane.add(ToRoom::Event { event: Box::new(event), mentions: Vec::new() }, Some(0), now);
    }

    fn sends(&mut self, now: Instant) -> Option<Parcel> {
        let packed =
            self.lane.pack(&Label { names: &self.names, room: room_id!("!r"), alive: None, unix_ms: 0 }, now).pop()?;
        self.lane.note_outcome(&packed, true);
        Some(packed.parcel)
    }

    /// Returns the lines that are passed on now.
    fn gets(&mut self, from: &Self, parcel: Option<Parcel>, now: Instant) -> Vec<String> {
        parcel.into_iter().for_each(|parcel| self.lane.hear_parcel(&from.names.host, device_id!("D"), parcel, now));
        let parts = self.lane.take_parcels(now).into_iter().flat_map(|(_, parcel)| parcel.events);
        parts.map(|part| part.content[EVENT]["content"].as_str().unwrap().to_owned()).collect()
    }

    fn reads_in_room(&mut self, from: &mut Self, now: Instant) {
        self.lane.hear_room(&from.names.host, from.lane.next_mark(), now);
    }

    fn goes_by(&mut self, now: Instant) -> Carrier {
        self.lane.review(now);
        self.lane.way(true, now).by
    }
}

fn carry(from: &mut End, to: &mut End, now: Instant) -> Vec<String> {
    let parcel = from.sends(now);
    to.gets(from, parcel, now)
}

/// They have greeted each other.
fn pair() -> (End, End, Instant) {
    let mut tokyo = End::new("tokyo", "osaka");
    let mut osaka = End::new("osaka", "tokyo");
    let now = Instant::now();
    for _ in 0..2 {
        carry(&mut tokyo, &mut osaka, now);
        carry(&mut osaka, &mut tokyo, now);
    }
    (tokyo, osaka, now)
}

#[test]
fn a_resting_talk_sends_nothing_and_a_turn_sends_one_parcel() {
    let (mut tokyo, mut osaka, now) = pair();
    let later = now + 3600 * SECOND;
    assert!(tokyo.sends(later).is_none() && osaka.sends(later).is_none());
    tokyo.says("one", later);
    tokyo.says("two", later);
    assert_eq!(carry(&mut tokyo, &mut osaka, later), ["one", "two"]);
    assert!(tokyo.sends(later).is_none());
}

#[test]
fn parcels_are_put_back_in_order_and_a_lost_one_holds_up_the_next_only_briefly() {
    let (mut tokyo, mut osaka, now) = pair();
    let [one, two, _lost, four] = ["1", "2", "3", "4"].map(|text| {
        tokyo.says(text, now);
        tokyo.sends(now)
    });
    assert!(osaka.gets(&tokyo, two, now).is_empty());
    assert_eq!(osaka.gets(&tokyo, one, now), ["1", "2"]);
    assert!(osaka.gets(&tokyo, four, now).is_empty());
    assert_eq!(osaka.gets(&tokyo, None, osaka.lane.wake_at(now).unwrap()), ["4"]);
}

#[test]
fn a_dead_lane_is_noticed_from_the_room_at_both_ends_and_taken_again_once_it_works() {
    let (mut tokyo, mut osaka, now) = pair();
    tokyo.says("lost", now);
    tokyo.sends(now);
    osaka.reads_in_room(&mut tokyo, now);
    assert_eq!([2, 3].map(|seconds| osaka.goes_by(now + seconds * SECOND)), [Carrier::Lane, Carrier::Room]);
    let now = now + 3 * SECOND;
    tokyo.reads_in_room(&mut osaka, now);
    assert!(tokyo.lane.way(true, now).is_paced);
    assert_eq!(tokyo.goes_by(now + 60 * SECOND), Carrier::Lane, "a venue that has gone quiet slows nobody");

    tokyo.says("found", now);
    carry(&mut tokyo, &mut osaka, now);
    assert_eq!(osaka.goes_by(now), Carrier::Lane);
    osaka.lane.set_met(&tokyo.names.host, true);
    carry(&mut osaka, &mut tokyo, now);
    assert_eq!(tokyo.goes_by(now), Carrier::Lane);
}

#[test]
fn a_venue_that_is_switched_off_is_soon_sent_nothing_and_gets_only_fresh_lines_on_its_return() {
    let (mut tokyo, _, start) = pair();
    let mut sent = 0;
    for turn in 0..200 {
        let now = start + 3 * turn * SECOND;
        tokyo.says(&turn.to_string(), now);
        sent += tokyo.sends(now).iter().count();
    }
    let now = start + 600 * SECOND;
    let way = tokyo.lane.way(true, now);
    assert_eq!((sent, way.is_paced, way.silent), (15, false, vec!["osaka".to_owned()]));
    let mut osaka = End::new("osaka", "tokyo");
    carry(&mut osaka, &mut tokyo, now);
    assert_eq!(carry(&mut tokyo, &mut osaka, now), ["196", "197", "198", "199"]);
}

#[test]
fn the_delay_is_half_the_round_trip_without_the_time_that_the_other_took() {
    let (mut tokyo, mut osaka, mut now) = pair();
    let way = Duration::from_millis(400);
    for _ in 0..10 {
        tokyo.says("there", now);
        let parcel = tokyo.sends(now);
        osaka.gets(&tokyo, parcel, now + way);
        now += way + 2 * SECOND;
        osaka.says("and back", now);
        let parcel = osaka.sends(now);
        now += way;
        tokyo.gets(&osaka, parcel, now);
    }
    assert_eq!(tokyo.lane.way(true, now).delay_ms, Some(400));
}

#[test]
fn long_lines_go_in_several_parcels_and_a_flood_is_left_to_the_room() {
    let (mut tokyo, mut osaka, now) = pair();
    (0..3).for_each(|_| tokyo.says(&"あ".repeat(6000), now));
    assert_eq!([(); 4].map(|()| carry(&mut tokyo, &mut osaka, now).len()), [1, 1, 1, 0]);
    let flood = (0..300).map(|_| {
        tokyo.says("more", now);
        carry(&mut tokyo, &mut osaka, now).len()
    });
    assert_eq!(flood.sum::<usize>(), 197);
}
