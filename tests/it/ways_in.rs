//! The same frames through a real mosquitto, and on a socket that the gateway dials.

use axum::{Json, response::IntoResponse};
use serde_json::{Value, json};
use stackchan_bridge::local_synapse::free_port;
use tokio::net::TcpListener;

use crate::rig::{Device, Process, Service, Venue, eventually, hello, tool};

const QUIET: &str = "band: lobby\nlimits: {robot_turns: 0, pause_ms: 0}";

/// Mosquitto's own command-line clients, as one device.
struct MqttDevice {
    port: String,
    subscriber: Process,
    read: usize,
}

impl MqttDevice {
    async fn start(port: u16) -> Self {
        let port = port.to_string();
        let args = ["-h", "127.0.0.1", "-p", &port, "-t", "stackchan/home/c1/down", "-t", "stackchan/home/gateway"];
        let subscriber = Process::start_other("mosquitto_sub", &args, &[]);
        subscriber.prints("online").await;
        Self { port, subscriber, read: 0 }
    }

    async fn publish(&self, payload: &str) {
        let source = if payload.is_empty() { "-n" } else { "-s" };
        tool(
            "mosquitto_pub",
            &["-h", "127.0.0.1", "-p", &self.port, "-q", "1", "-t", "stackchan/home/c1/up", source],
            payload,
        )
        .await
        .ok();
    }

    async fn ask(&mut self, frame: &Value, kind: &str) -> Value {
        self.publish(&frame.to_string()).await;
        self.next(kind).await
    }

    async fn next(&mut self, kind: &str) -> Value {
        let find = async || {
            let output = self.subscriber.output();
            let frames = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap_or_default());
            frames.enumerate().skip(self.read).find(|(_, frame)| frame["type"] == kind)
        };
        let (place, frame) = eventually(kind, find).await;
        self.read = place + 1;
        frame
    }
}

#[tokio::test]
async fn a_device_talks_through_a_broker_and_resumes_after_the_broker_has_restarted() {
    let port = free_port().unwrap();
    let venue = Venue::configured(&format!("[mqtt]\nurl = '127.0.0.1:{port}'"), QUIET).await;
    venue.process().prints("waiting for the MQTT broker").await;
    let config = venue.write("mosquitto.conf", &format!("listener {port} 127.0.0.1\nallow_anonymous true\n"));
    let mut broker = Process::start_other("mosquitto", &["-c", &config], &[]);
    venue.process().prints("robots can come through").await;
    let mut device = MqttDevice::start(port).await;

    let join = json!({"type": "join", "conversationId": "lobby"});
    assert_eq!(device.ask(&join, "error").await["code"], "helloRequired");
    let mut stranger = hello("kai");
    stranger["joinCode"] = "a-guess".into();
    assert_eq!(device.ask(&stranger, "error").await["code"], "wrongJoinCode");
    device.ask(&hello("kai"), "invite").await;
    device.ask(&join, "joined").await;
    device.publish("{not json").await;
    assert_eq!(device.next("error").await["code"], "badJson");
    device.publish(&"x".repeat(1_000_000)).await;
    venue.says("聞こえる？").await;
    let decision = device.next("turn").await["decision"]["decisionId"].clone();
    let line = json!({"conversationId": "lobby", "eventId": "n1-1", "decisionId": decision, "content": "MQTTから返事"});
    device.ask(&json!({"type": "event", "event": line}), "ack").await;
    venue.records("MQTTから返事").await;
    device.publish("").await;
    venue.lists("offline    kai").await;

    broker.kill().await;
    drop(device);
    let broker = Process::start_other("mosquitto", &["-c", &config], &[]);
    broker.prints("running").await;
    MqttDevice::start(port).await.ask(&hello("kai"), "joined").await;
}

/// The command dials once to learn who is there, and then the gateway does.
async fn be_added(listener: &TcpListener, greeting: &Value) -> Device {
    assert_eq!(Device::accept(listener, greeting).await.receive().await, None);
    let mut device = Device::accept(listener, greeting).await;
    device.next("invite").await;
    device
}

#[tokio::test]
async fn a_robot_that_listens_is_dialled_again_after_each_drop_and_no_other_in_its_place() {
    let mut venue = Venue::hosting(QUIET).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut greeting = hello("ao");
    greeting["joinCode"] = Value::Null;
    let url = format!("ws://{}/conversation", listener.local_addr().unwrap());
    let add = ["robots", "add", &url];
    let (added, mut robot) = tokio::join!(venue.run(&add), be_added(&listener, &greeting));
    assert_eq!(added.ok(), "ao (ao) is connected.\n");
    robot.send(&json!({"type": "join", "conversationId": "lobby"})).await;
    robot.next("joined").await;
    robot.send_raw("[").await;
    robot.is_refused("badJson").await;
    // Anyone who dials the robot learns its hello.
    Device::greeting(&venue.url(), &greeting).await.is_thrown_out("wrongSecret").await;
    let twin = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let twin_url = format!("ws://{}/conversation", twin.local_addr().unwrap());
    let add_twin = ["robots", "add", &twin_url];
    tokio::join!(venue.run(&add_twin), Device::accept(&twin, &greeting)).0.fails_with("connected at another address");

    drop(robot);
    Device::accept(&listener, &hello("another")).await.is_thrown_out("wrongSecret").await;
    let mut before_restart = Device::accept(&listener, &greeting).await;
    before_restart.next("joined").await;
    venue.restart().await;
    let mut robot = Device::accept(&listener, &greeting).await;
    robot.next("joined").await;
    venue.says("あお、いる？").await;
    assert_eq!(robot.next("turn").await["replyTo"]["content"], "あお、いる？");
}

#[tokio::test]
async fn a_robot_is_invited_by_its_card_which_cannot_send_the_gateway_to_another_host() {
    let venue = Venue::hosting(QUIET).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let stated = format!("ws://127.0.0.2:{}/conversation", listener.local_addr().unwrap().port());
    let card =
        json!({"agentId": "ao", "displayName": "あお", "supportedTransports": [{"kind": "websocket", "url": stated}]});
    let site = Service::start(move |_| std::future::ready(Json(card.clone()).into_response())).await;
    let address = format!("{}/.well-known/stackchan-agent-card.json", site.url);
    let mut greeting = hello("ao");
    greeting["card"]["capabilities"] = json!({"shell": true});
    let invite = ["robots", "invite", &address];
    let (invited, _robot) = tokio::join!(venue.run(&invite), be_added(&listener, &greeting));
    invited.ok();
    venue.lists("(ghost scripted, at ws://127.0.0.1:").await;
}
