//! The HTTP server and its limits.

#![allow(clippy::unwrap_used, reason = "test helpers may panic too")]

use std::{net::SocketAddr, time::Duration};

use axum::{Router, extract::WebSocketUpgrade, routing::get};
use stackchan_link::{HttpLimits, serve_http};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
};

async fn server(change: impl FnOnce(&mut HttpLimits)) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut limits = HttpLimits::default();
    change(&mut limits);
    let socket = async |upgrade: WebSocketUpgrade| upgrade.on_upgrade(async |mut socket| drop(socket.recv().await));
    let routes = Router::new().route("/", get(async || "hello")).route("/socket", get(socket));
    let address = listener.local_addr().unwrap();
    tokio::spawn(serve_http(listener, routes, limits));
    address
}

async fn connect(from: u8, to: SocketAddr) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, from], 0).into()).unwrap();
    socket.connect(to).await.unwrap()
}

async fn ask(from: u8, to: SocketAddr, header: &str) -> String {
    let mut stream = connect(from, to).await;
    let mut answer = Vec::new();
    stream.write_all(format!("GET / HTTP/1.1\r\nconnection: close\r\nx: {header}\r\n\r\n").as_bytes()).await.unwrap();
    let _ = stream.read_to_end(&mut answer).await;
    String::from_utf8(answer).unwrap()
}

async fn is_served_soon(from: u8, to: SocketAddr) {
    let served = async { while !ask(from, to, "").await.ends_with("hello") {} };
    tokio::time::timeout(Duration::from_secs(30), served).await.unwrap();
}

#[tokio::test]
async fn one_address_cannot_take_every_connection_and_those_beyond_the_limit_are_told() {
    let address = server(|limits| {
        limits.connections = 3;
        limits.from_one_address = 2;
    })
    .await;
    let hogs = [connect(1, address).await, connect(1, address).await];
    assert!(ask(1, address, "").await.contains("too many connections"));
    let _other = connect(2, address).await;
    assert!(ask(3, address, "").await.starts_with("HTTP/1.1 503"));
    drop(hogs);
    is_served_soon(1, address).await;
}

#[tokio::test]
async fn a_websocket_gives_up_its_place() {
    let address = server(|limits| limits.connections = 1).await;
    let _socket = tokio_tungstenite::connect_async(format!("ws://{address}/socket")).await.unwrap();
    is_served_soon(1, address).await;
}

#[tokio::test]
async fn headers_that_never_end_are_hung_up_on() {
    let address = server(|limits| limits.patience = Duration::from_millis(50)).await;
    for start in ["", "GET / HTTP/1.1\r\nx: "] {
        let mut stream = connect(1, address).await;
        let mut answer = Vec::new();
        stream.write_all(start.as_bytes()).await.unwrap();
        tokio::time::timeout(Duration::from_secs(20), stream.read_to_end(&mut answer)).await.unwrap().unwrap();
    }
}

#[tokio::test]
async fn headers_that_are_too_large_are_refused() {
    let address = server(|_| {}).await;
    assert!(ask(1, address, &"x".repeat(16 * 1024)).await.ends_with("hello"));
    assert!(ask(1, address, &"x".repeat(70 * 1024)).await.starts_with("HTTP/1.1 431"));
}
