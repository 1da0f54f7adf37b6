use std::{collections::HashMap, net::IpAddr, time::Instant};

const MOST_ADDRESSES: usize = 1024;

/// A token bucket that, unlike the usual ones, can be topped up for frames that the gateway itself asked for.
#[derive(Debug)]
pub(crate) struct Throttle {
    tokens: f64,
    burst: f64,
    per_second: f64,
    refilled_at: Instant,
}

impl Throttle {
    pub(crate) fn new(burst: u32, per_second: f64) -> Self {
        Self { tokens: burst.into(), burst: burst.into(), per_second, refilled_at: Instant::now() }
    }

    /// Takes `cost` tokens if there are so many.
    pub(crate) fn allows(&mut self, cost: u32) -> bool {
        let has_enough = self.refill() >= cost.into();
        if has_enough {
            self.tokens -= f64::from(cost);
        }
        has_enough
    }

    pub(crate) fn refund(&mut self, tokens: u32) {
        self.tokens = self.burst.min(self.tokens + f64::from(tokens));
    }

    fn is_full(&mut self) -> bool {
        self.refill() >= self.burst
    }

    fn refill(&mut self) -> f64 {
        let elapsed = std::mem::replace(&mut self.refilled_at, Instant::now()).elapsed();
        self.tokens = self.burst.min(self.tokens + elapsed.as_secs_f64() * self.per_second);
        self.tokens
    }
}

/// A bucket for each address that has drawn on one lately.
pub(crate) struct PerAddress {
    burst: u32,
    per_second: f64,
    buckets: HashMap<IpAddr, Throttle>,
}

impl PerAddress {
    pub(crate) fn new(burst: u32, per_second: f64) -> Self {
        Self { burst, per_second, buckets: HashMap::new() }
    }

    /// Takes a token if there is one, and returns the bucket for a refund.
    pub(crate) fn take(&mut self, from: IpAddr) -> Option<&mut Throttle> {
        self.buckets.retain(|_, bucket| !bucket.is_full());
        if self.buckets.len() >= MOST_ADDRESSES && !self.buckets.contains_key(&from) {
            return None;
        }
        let bucket = self.buckets.entry(from).or_insert_with(|| Throttle::new(self.burst, self.per_second));
        bucket.allows(1).then_some(bucket)
    }
}
