//! Durable messages across links that fail.

#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

use stackchan_link::{AppserviceEnd, Down, GatewayEnd, Inbox, Incoming, Session, Up, Wire};
use stackchan_protocol::ToRoom;
use stackchan_store::{Batch, Outbox, Store};
use tokio::sync::mpsc;

fn message(number: usize) -> Up {
    Up { conversation: "lobby".parse().unwrap(), item: ToRoom::Left { agent: format!("a{number}").parse().unwrap() } }
}

#[tokio::test]
async fn every_message_is_taken_in_once_and_in_order_though_links_die_before_the_ack() {
    let folders = [tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap()];
    let [near, far] = [0, 1].map(|index| Store::open(folders[index].path(), 1).unwrap());
    let up = Outbox::<Up>::open(&near, "up").unwrap();
    let down = Outbox::<Down>::open(&far, "down").unwrap();
    let mut batch = Batch::default();
    (0..100).for_each(|number| up.push(&mut batch, message(number), Some(0)));
    near.apply(batch).unwrap();

    let inbox = Inbox::new(&far, "venue");
    let mut taken = Vec::new();
    let mut repeats = 0;
    while up.count() > 0 {
        let (near_wire, far_wire) = Wire::pair();
        let (to_near, _unread) = mpsc::channel::<Incoming<GatewayEnd>>(1);
        let (to_far, mut at_far) = mpsc::channel::<Incoming<AppserviceEnd>>(1);
        let take_in_until_a_crash = async {
            while let Some(Incoming::Durable { message, receipt, .. }) = at_far.recv().await {
                let mut batch = Batch::default();
                let is_new = inbox.admit(&receipt, &mut batch).unwrap();
                far.commit(batch).await.unwrap();
                repeats += usize::from(!is_new);
                if is_new && let Some(message) = message {
                    taken.push(message);
                }
                if is_new && taken.len() % 7 == 0 {
                    return;
                }
                receipt.acknowledge();
            }
        };
        tokio::select! {
            error = Session::<GatewayEnd>::new(near_wire, 2).run(&near, &up, &to_near) => panic!("{error}"),
            error = Session::<AppserviceEnd>::new(far_wire, 1).run(&far, &down, &to_far) => panic!("{error}"),
            () = take_in_until_a_crash => {}
            () = up.wait_below(1) => {}
        }
    }
    assert_eq!(taken, (0..100).map(message).collect::<Vec<_>>());
    assert!(repeats >= 14, "{repeats}");
}
