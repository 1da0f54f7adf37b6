//! Who was shaken together with whom: by the pattern where both gave samples, and otherwise by the time alone.

mod trace;

use std::collections::{BTreeMap, BTreeSet};

use stackchan_protocol::{AgentId, NotMet, Shake};

use self::trace::Trace;
use crate::Millis;

/// A firmware's own recogniser may notice the same shake this much later than another's.
const WINDOW: Millis = 3000;
/// For the last frame of that window to arrive.
const ON_THE_WAY: Millis = 300;
/// Patterns that are this alike were made by one hand.
const ALIKE: f64 = 0.9;
/// A rival that is less than this behind the best makes the match doubtful.
const LEAD: f64 = 0.07;
const MOST_SHAKES: usize = 64;

/// The shakes of the last few seconds.
#[derive(Debug, Default)]
pub struct Shakes {
    felt: BTreeMap<AgentId, Felt>,
}

/// What has come of a shake.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meeting {
    /// These were shaken together.
    Of(Vec<AgentId>),
    /// This one is to be told why it has met nobody.
    Missed(AgentId, NotMet),
}

#[derive(Debug)]
struct Felt {
    /// It may be before the caller's clock began.
    at: i64,
    trace: Option<Trace>,
    /// For each other shake in its window: how alike they are, if both have samples.
    near: BTreeMap<AgentId, Option<f64>>,
    /// It stays for a while once it is answered, or its rivals would be taken for each other's partners.
    is_open: bool,
}

impl Shakes {
    /// A device's new shake replaces its last. With too many at once, it is refused here and now.
    pub fn add(&mut self, now: Millis, agent: AgentId, shake: Shake) -> Result<(), NotMet> {
        self.forget(&agent);
        self.felt.retain(|_, felt| felt.is_open || now < felt.due() + 2 * WINDOW);
        if self.felt.len() >= MOST_SHAKES {
            return Err(NotMet::Doubtful);
        }
        let at = now as i64 - shake.age_ms.min(2 * WINDOW) as i64;
        let mut new = Felt { at, trace: Trace::of(shake, at), near: BTreeMap::new(), is_open: true };
        for (other, felt) in self.felt.iter_mut().filter(|(_, felt)| felt.at.abs_diff(at) <= WINDOW) {
            let likeness = new.trace.as_ref().zip(felt.trace.as_ref()).map(|(one, other)| one.likeness(other));
            felt.near.insert(agent.clone(), likeness);
            new.near.insert(other.clone(), likeness);
        }
        self.felt.insert(agent, new);
        Ok(())
    }

    /// For a device that has gone.
    pub fn forget(&mut self, agent: &AgentId) {
        self.felt.remove(agent);
        for felt in self.felt.values_mut() {
            felt.near.remove(agent);
        }
    }

    /// When [`Shakes::take_due`] next has something.
    pub fn wake_at(&self) -> Option<Millis> {
        self.first_open().map(|(_, felt)| felt.due())
    }

    /// Decides on the shakes whose window has passed.
    pub fn take_due(&mut self, now: Millis) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        while let Some(agent) = self.first_open().filter(|(_, felt)| felt.due() <= now).map(|(agent, _)| agent.clone())
        {
            match self.judge(&agent) {
                Ok(group) => {
                    group.iter().for_each(|member| self.forget(member));
                    meetings.push(Meeting::Of(group));
                }
                Err(why) => {
                    self.felt.entry(agent.clone()).and_modify(|felt| felt.is_open = false);
                    meetings.push(Meeting::Missed(agent, why));
                }
            }
        }
        meetings
    }

    fn first_open(&self) -> Option<(&AgentId, &Felt)> {
        self.felt.iter().filter(|(_, felt)| felt.is_open).min_by_key(|(_, felt)| felt.at)
    }

    /// A group stands only if each of its members would choose exactly the others.
    fn judge(&self, agent: &AgentId) -> Result<Vec<AgentId>, NotMet> {
        let group = self.group_of(agent);
        if group.len() == 1 {
            let is_close = self.felt[agent].best() >= ALIKE - LEAD;
            return Err(if is_close { NotMet::Doubtful } else { NotMet::Nobody });
        }
        let agrees = |member: &&AgentId| self.felt[*member].is_open && self.group_of(member) == group;
        // By the time alone, a third could as well be the half of another pair.
        let is_telling = group.len() == 2 || self.felt[agent].best() >= ALIKE;
        if !is_telling || !group.iter().all(agrees) {
            return Err(NotMet::Doubtful);
        }
        Ok(group.into_iter().cloned().collect())
    }

    /// The agent, and those that it may have been shaken with.
    fn group_of<'a>(&'a self, agent: &'a AgentId) -> BTreeSet<&'a AgentId> {
        let best = self.felt[agent].best();
        let mut group = BTreeSet::from([agent]);
        for (other, likeness) in &self.felt[agent].near {
            let Some(felt) = self.felt.get(other) else { continue };
            let is_a_candidate = match likeness {
                Some(likeness) => best >= ALIKE && *likeness >= best - LEAD,
                None => best < ALIKE && felt.best() < ALIKE,
            };
            if is_a_candidate {
                group.insert(other);
            }
        }
        group
    }
}

impl Felt {
    fn due(&self) -> Millis {
        (WINDOW + ON_THE_WAY).saturating_add_signed(self.at)
    }

    fn best(&self) -> f64 {
        self.near.values().flatten().copied().fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::agent;

    fn outcome(times: &[(&str, Millis)]) -> Vec<Meeting> {
        let mut shakes = Shakes::default();
        let mut meetings = Vec::new();
        for (name, at) in times {
            meetings.extend(shakes.take_due(*at));
            shakes.add(*at, agent(name), Shake::default()).unwrap();
        }
        meetings.extend(shakes.take_due(60_000));
        assert_eq!(shakes.wake_at(), None);
        meetings
    }

    #[test]
    fn with_no_samples_two_meet_if_nobody_else_was_shaken_in_those_seconds() {
        let pair = |one, other| Meeting::Of(vec![agent(one), agent(other)]);
        assert_eq!(outcome(&[("a", 0), ("b", 2900), ("c", 9000), ("d", 9100)]), [pair("a", "b"), pair("c", "d")]);
        assert_eq!(outcome(&[("a", 0), ("b", 3100)]), ["a", "b"].map(|it| Meeting::Missed(agent(it), NotMet::Nobody)));
        assert_eq!(outcome(&[("a", 0), ("a", 100)]), [Meeting::Missed(agent("a"), NotMet::Nobody)]);
    }

    #[test]
    fn with_no_samples_two_pairs_are_all_told_to_try_again_also_the_last_two() {
        let doubtful = ["a", "b", "c", "d"].map(|it| Meeting::Missed(agent(it), NotMet::Doubtful));
        assert_eq!(outcome(&[("a", 0), ("b", 500), ("c", 2000), ("d", 2500)]), doubtful);
    }

    #[test]
    fn a_crowd_beyond_the_limit_is_refused_at_once() {
        let mut shakes = Shakes::default();
        let added = (0..=MOST_SHAKES).map(|number| shakes.add(0, agent(&format!("r{number}")), Shake::default()));
        assert_eq!(added.filter(Result::is_err).count(), 1);
    }
}
