//! HTTPS for the pages, on the port where robots go on with plain HTTP.

use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::rig::{Device, Venue, hello};

/// With a client that trusts this certificate alone.
async fn fetch(venue: &Venue, certificate: &str) -> reqwest::Result<reqwest::Response> {
    let trusted = reqwest::Certificate::from_pem(certificate.as_bytes()).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([trusted]).build().unwrap();
    client.get(format!("https://localhost:{}/secure", venue.port)).send().await
}

#[tokio::test]
async fn the_gateway_makes_a_certificate_and_keeps_it_and_robots_need_none() {
    let mut venue = Venue::hosting("band: lobby").await;
    venue.operate(json!({"action": "setHttps", "on": true})).await;
    let made = venue.read("own-certificate.pem");
    let mut stalled = TcpStream::connect(("127.0.0.1", venue.port)).await.unwrap();
    stalled.write_all(&[0x16, 3]).await.unwrap();
    assert_eq!(fetch(&venue, &made).await.unwrap().status(), 200);
    Device::joined(&venue.url(), &hello("plain")).await;
    venue.restart().await;
    assert_eq!(fetch(&venue, &made).await.unwrap().status(), 200);
    venue.operate(json!({"action": "setHttps", "on": false})).await;
    assert!(fetch(&venue, &made).await.is_err());
}

#[tokio::test]
async fn the_operator_s_certificate_is_served_under_its_name_and_a_wrong_key_is_named() {
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());
    let venue = Venue::hosting("band: lobby").await;
    venue.write("chain.pem", &own.cert.pem());
    venue.write("key.pem", &other.signing_key.serialize_pem());
    venue.write("config.toml", "[https]\ncertificate = 'chain.pem'\nkey = 'key.pem'\nname = 'localhost'");
    venue.process().prints("chain.pem").await;
    venue.write("key.pem", &own.signing_key.serialize_pem());
    venue.operate(json!({"action": "reload"})).await;
    assert_eq!(fetch(&venue, &own.cert.pem()).await.unwrap().status(), 200);
    let hearing = venue.operate(json!({"query": "hearing"})).await;
    assert_eq!(hearing["secureSite"], format!("https://localhost:{}", venue.port));
}
