//! What a homeserver sees of the appservice, and what the operator is told when the two do not match.

use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Process, Site, http, until};

#[tokio::test]
async fn routes_tokens_and_error_codes_are_as_specified() {
    let mut site = Site::start().await;
    site.venue.start(&["serve", "--venue", "tokyo"]).await;
    site.venue.process().prints("reach each other").await;
    let room = site.venue.reports("/conversations/0/room/id").await;
    let token = site.token("hs_token");
    let call = async |method: Method, path: &str, token: Option<&str>, body: String| {
        let request = http().request(method, format!("http://127.0.0.1:{}{path}", site.appservice_port)).body(body);
        let response = token.into_iter().fold(request, reqwest::RequestBuilder::bearer_auth).send().await.unwrap();
        let status = response.status().as_u16();
        (status, response.json::<Value>().await.unwrap()["errcode"].as_str().unwrap_or_default().to_owned())
    };

    let v1 = "/_matrix/app/v1";
    let good = Some(token.as_str());
    let host = site.user("tokyo");
    let alias = site.lobby_of("tokyo").replace('#', "%23");
    let cases = [
        (Method::POST, format!("{v1}/ping"), good, 200, ""),
        (Method::POST, format!("{v1}/ping"), None, 401, "M_UNAUTHORIZED"),
        (Method::PUT, format!("{v1}/transactions/1"), good, 200, ""),
        (Method::PUT, format!("{v1}/transactions/1"), Some("wrong"), 403, "M_FORBIDDEN"),
        (Method::PUT, format!("/transactions/1?access_token={token}"), None, 200, ""),
        (Method::PUT, "/transactions/1?access_token=wrong".to_owned(), good, 403, "M_FORBIDDEN"),
        (Method::GET, format!("{v1}/transactions/1"), good, 405, "M_UNRECOGNIZED"),
        (Method::GET, format!("{v1}/thirdparty/protocol/x"), good, 404, "M_UNRECOGNIZED"),
        (Method::GET, format!("{v1}/users/{host}"), good, 200, ""),
        (Method::GET, format!("/users/{}", site.user("nobody")), good, 404, "M_NOT_FOUND"),
        (Method::GET, format!("/rooms/{alias}"), good, 200, ""),
        (Method::GET, format!("{v1}/rooms/%23_stackchan_other:example.org"), good, 404, "M_NOT_FOUND"),
    ];
    for (method, path, token, status, code) in cases {
        assert_eq!(call(method, &path, token, r#"{"events": []}"#.into()).await, (status, code.into()), "{path}");
    }
    let push = async |body: String| call(Method::PUT, "/_matrix/app/v1/transactions/1", good, body).await;
    assert_eq!(push("{".into()).await, (400, "M_NOT_JSON".into()));
    assert_eq!(push(r#"{"events": 1}"#.into()).await, (400, "M_BAD_JSON".into()));

    // One transaction id three times, with junk and a repeat among the events, and far over 2 MB.
    let message = |id: &str| {
        json!({"event_id": format!("${id}"), "room_id": room, "sender": "@guest:example.org", "type": "m.room.message",
            "content": {"msgtype": "m.text", "body": id}, "origin_server_ts": 1})
    };
    let junk = json!([1, {"type": "m.room.message"}, {"padding": "x".repeat(7_000_000)}]);
    for ids in [["one", "one"], ["one", "two"], ["two", "three"]] {
        let events: Vec<_> = junk.as_array().unwrap().iter().cloned().chain(ids.map(message)).collect();
        assert_eq!(push(json!({ "events": events }).to_string()).await.0, 200);
    }
    until("the last line", async || site.venue.lines().await.contains(&"three".to_owned())).await;
    assert_eq!(site.venue.lines().await, ["one", "two", "three"]);
    assert!(site.venue.log().await.iter().all(|line| line["history"] == true));
}

#[tokio::test]
async fn each_mistake_in_the_set_up_is_named_with_its_fix() {
    let mut site = Site::prepare().await;
    site.venue.start(&["serve"]).await;
    site.venue.process().prints("cannot reach the homeserver").await;
    let a = site.venue.robot("a").await;
    let _b = site.venue.robot("b").await;
    a.hears("b", 2).await;
    site.synapse.start().await.unwrap();
    site.venue.process().prints("reach each other").await;
    site.venue.kill().await;

    let name = site.synapse.server_name();
    let port = format!(":{}\"", site.appservice_port);
    let other_port = format!(":{}\"", site.venue.port);
    let homeserver = site.synapse.url();
    let itself = format!("http://127.0.0.1:{}", site.appservice_port);
    let tokens = [site.token("as_token"), site.token("hs_token")];
    let mistakes = [
        ("registration.yaml", tokens[0].as_str(), "another-token-altogether", "has not loaded the registration"),
        ("registration.yaml", &tokens[1], "another-token-altogether", "hs_token is not the one"),
        ("registration.yaml", "id: stackchan-bridge", "id: other", "under an id other than"),
        ("config.toml", &name, "example.org", "correct matrix.server_name"),
        ("config.toml", &port, &other_port, "the homeserver cannot reach the appservice"),
        ("config.toml", &homeserver, &itself, "does not answer as a Matrix homeserver"),
    ];
    for (file, right, wrong, diagnosis) in mistakes {
        let original = site.venue.read(file);
        site.venue.edit(file, right, wrong);
        let mut appservice = Process::start(&["appservice", "--dir", site.venue.dir()], &[]);
        appservice.prints(diagnosis).await;
        assert!(tokens.iter().all(|token| !appservice.output().contains(token)));
        appservice.kill().await;
        site.venue.write(file, &original);
    }
}
