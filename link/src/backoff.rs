use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);

/// Waits that double up to a limit, with jitter so that many venues do not retry in step.
#[derive(Debug)]
pub struct Backoff {
    next: Duration,
    longest: Duration,
}

impl Backoff {
    /// Starts at 200 ms, and doubles as far as `longest`.
    pub fn up_to(longest: Duration) -> Self {
        Self { next: FIRST, longest }
    }

    /// Goes back to the shortest wait, as after a success.
    pub fn reset(&mut self) {
        self.next = FIRST;
    }

    /// Sleeps, and makes the next wait longer.
    pub async fn wait(&mut self) {
        let wait = self.next.mul_f64(rand::random_range(0.7..=1.0));
        self.next = self.longest.min(self.next * 2);
        tokio::time::sleep(wait).await;
    }
}
