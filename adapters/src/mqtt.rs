//! The device protocol through the operator's MQTT broker. A pair of topics stands for one socket.

use std::{collections::HashMap, time::Duration};

use rumqttc::{
    Transport,
    v5::{
        AsyncClient, Event, EventLoop, MqttOptions,
        mqttbytes::{
            QoS,
            v5::{Filter, LastWill, Packet, Publish, RetainForwardRule, SubscribeReasonCode},
        },
    },
};
use rustls::{ClientConfig, RootCertStore};
use stackchan_protocol::{DeviceFrame, ErrorCode, GatewayFrame, ProtocolError, limits, text};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::channel::Channel;

const MOST_DEVICES: usize = 1024;
const QUEUE: usize = 256;
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);

/// A broker through which devices reach the gateway.
pub struct Mqtt {
    /// `mqtt://` or `mqtts://`.
    pub url: Url,
    /// A user name and its password.
    pub login: Option<(String, String)>,
    /// A device publishes to `PREFIX/CLIENT/up`, and is answered at `PREFIX/CLIENT/down`.
    pub prefix: String,
}

struct Device {
    frames: mpsc::Sender<DeviceFrame>,
    _relay: AbortOnDropHandle<()>,
}

impl Mqtt {
    /// Serves devices for as long as one connection to the broker lasts, and returns why it ended.
    pub async fn run(&self, connect: impl Fn() -> Channel, on_ready: impl Fn()) -> String {
        let (client, mut events) = self.client();
        let mut devices = HashMap::new();
        loop {
            match events.poll().await {
                Err(why) => return why.to_string(),
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    // A frame that someone had the broker keep must not be taken for a new one.
                    let filter = Filter::new(format!("{}/+/up", self.prefix), QoS::AtLeastOnce);
                    let _ =
                        client.try_subscribe_many([Filter { retain_forward_rule: RetainForwardRule::Never, ..filter }]);
                }
                Ok(Event::Incoming(Packet::SubAck(answer))) => {
                    if !matches!(answer.return_codes[..], [SubscribeReasonCode::Success(_)]) {
                        return text!("running-mqtt-forbidden", prefix = self.prefix).in_process_language();
                    }
                    let _ = client.try_publish(self.status_topic(), QoS::AtLeastOnce, true, "online");
                    on_ready();
                }
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    self.take(&message, &client, &mut devices, &connect);
                }
                Ok(_) => {}
            }
        }
    }

    fn client(&self) -> (AsyncClient, EventLoop) {
        let is_secure = self.url.scheme() == "mqtts";
        let port = self.url.port().unwrap_or(if is_secure { 8883 } else { 1883 });
        // The same at each start, so that an old connection's will cannot follow the new one's "online".
        let id = format!("stackchan-bridge:{}", self.prefix);
        let mut options = MqttOptions::new(id, self.url.host_str().unwrap_or_default(), port);
        options.set_keep_alive(KEEP_ALIVE).set_max_packet_size(Some(4 * limits::FRAME_BYTES as u32));
        options.set_last_will(LastWill::new(self.status_topic(), "offline", QoS::AtLeastOnce, true, None));
        if let Some((user, password)) = &self.login {
            options.set_credentials(user, password);
        }
        if is_secure {
            options.set_transport(Transport::tls_with_config(trusting_this_machine().into()));
        }
        let mut network = options.network_options();
        network.set_tcp_nodelay(true);
        options.set_network_options(network);
        AsyncClient::new(options, QUEUE)
    }

    fn status_topic(&self) -> String {
        format!("{}/gateway", self.prefix)
    }

    fn take(
        &self,
        message: &Publish,
        client: &AsyncClient,
        devices: &mut HashMap<String, Device>,
        connect: impl Fn() -> Channel,
    ) -> Option<()> {
        let down = format!("{}/down", str::from_utf8(&message.topic).ok()?.strip_suffix("/up")?);
        // An empty message, which a device leaves as its will, closes the connection.
        if message.payload.is_empty() {
            return devices.remove(&down).map(drop);
        }
        let not_text = |_| ProtocolError::new(ErrorCode::BadJson, "a frame must be valid UTF-8");
        let passed =
            str::from_utf8(&message.payload).map_err(not_text).and_then(DeviceFrame::parse).and_then(|frame| {
                if matches!(frame, DeviceFrame::Hello(_)) {
                    devices.retain(|topic, device| *topic != down && !device.frames.is_closed());
                    if devices.len() >= MOST_DEVICES {
                        return Err(ProtocolError::new(
                            ErrorCode::GatewayFull,
                            format!("{MOST_DEVICES} devices use MQTT already"),
                        ));
                    }
                    let (frames, received) = mpsc::channel(QUEUE);
                    let relay = tokio::spawn(relay(received, connect(), client.clone(), down.clone()));
                    devices.insert(down.clone(), Device { frames, _relay: AbortOnDropHandle::new(relay) });
                }
                match devices.get(&down).map(|device| device.frames.try_send(frame)) {
                    Some(Ok(())) => Ok(()),
                    Some(Err(mpsc::error::TrySendError::Full(_))) => {
                        devices.remove(&down);
                        Err(ProtocolError::new(ErrorCode::Flood, "frames come faster than the gateway takes them"))
                    }
                    _ => Err(ProtocolError::new(
                        ErrorCode::HelloRequired,
                        "there is no connection on this topic; send hello",
                    )),
                }
            });
        let refusal = GatewayFrame::Error(passed.err()?).to_json_within(limits::SMALLEST_FRAME_BYTES);
        client.try_publish(down, QoS::AtMostOnce, false, refusal).ok()
    }
}

async fn relay(mut frames: mpsc::Receiver<DeviceFrame>, mut channel: Channel, client: AsyncClient, topic: String) {
    let mut last_heard = Instant::now();
    loop {
        let outgoing = tokio::select! {
            Some(frame) = frames.recv() => {
                last_heard = Instant::now();
                let _ = channel.to_gateway.send(frame).await;
                continue;
            }
            frame = channel.from_gateway.recv() => match frame {
                Some(frame) => frame,
                None => return,
            },
            () = sleep_until(last_heard + DEAD_AFTER) => {
                GatewayFrame::Error(ProtocolError::new(ErrorCode::TooSlow, "nothing came for 30 s; send ping every 10 s"))
            }
        };
        let published =
            client.publish(&topic, QoS::AtLeastOnce, false, outgoing.to_json_within(limits::FRAME_BYTES)).await;
        if published.is_err() || matches!(outgoing, GatewayFrame::Error(error) if error.code.closes_socket()) {
            return;
        }
    }
}

/// rumqttc's own default panics at a certificate that it cannot read.
fn trusting_this_machine() -> ClientConfig {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().expect("the provider has the default versions");
    builder.with_root_certificates(roots).with_no_client_auth()
}
