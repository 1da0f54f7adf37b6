use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);

/// Waits that double up to a limit, with jitter so that many venues do not retry in step.
#[derive(Debug)]
pub struct Backoff {
    next: Duration,
    longest: Duration,
}

impl Backoff {
    pub fn up_to(longest: Duration) -> Self {
        Self { next: FIRST, longest }
    }

    pub fn reset(&mut self) {
        self.next = FIRST;
    }

    pub async fn wait(&mut self) {
        let wait = self.next.mul_f64(rand::random_range(0.7..=1.0));
        self.next = self.longest.min(self.next * 2);
        tokio::time::sleep(wait).await;
    }
}
