use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{Router, routing::get, serve::ListenerExt};
use socket2::{SockRef, TcpKeepalive};
use stackchan_link::{HttpLimits, serve_http};
use stackchan_protocol::{Charter, Text};

use stackchan_store::Store;
use tokio::{
    net::TcpListener,
    sync::{mpsc, watch},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use crate::{
    Config, DEVICE_PATH, Error, Fittings, LocalDoor, Pages, SetUp, Switchboard, caller, cards,
    credentials::Credentials,
    data::Data,
    directory, discovery,
    either_way::EitherWay,
    engine::{Engine, Message},
    health,
    idle::Activity,
    media, operator_api, pages, retention, socket,
    spoken_questions::SpokenQuestions,
    uplink, webrtc,
};

/// What may wait for the engine. Senders beyond it wait in turn, each holding one message.
const ENGINE_QUEUE: usize = 256;
/// How long a stop waits for the last lines to leave, and again for the sockets to close.
const LONGEST_GOODBYE: Duration = Duration::from_secs(1);
/// A phone that walks out of the hall closes none of its connections.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// A venue that is ready to run.
pub struct Gateway {
    listener: TcpListener,
    address: SocketAddr,
    engine: Engine,
    switchboard: Switchboard,
    set_up: Option<SetUp>,
    messages: mpsc::Receiver<Message>,
    data: Arc<Data>,
    join_code: String,
    operator_token: String,
    remembered: Vec<String>,
    config: Config,
}

impl Gateway {
    /// Opens the store and the port, and picks up the conversations where they were.
    pub async fn open(mut config: Config) -> Result<Self, Error> {
        let data = Arc::new(Data::open(&config.store)?);
        let cannot_listen = |error| Error::Listen(config.listen, error);
        let listener = TcpListener::bind(config.listen).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let (engine, remembered) = Engine::open(data.clone(), &config)?;
        let join_code = engine.watch_join_code().borrow().clone();
        let operator_token = data.operator_token()?;
        data.store.sync().await?;
        let (to_engine, messages) = mpsc::channel(ENGINE_QUEUE);
        let switchboard = Switchboard {
            engine: to_engine,
            fittings: watch::Sender::new(Fittings { retention: config.retention, ..Fittings::default() }),
            link: watch::Sender::new(config.link.take()),
            name: watch::Sender::new(config.venue.clone()),
        };
        Ok(Self {
            listener,
            address,
            engine,
            switchboard,
            set_up: None,
            messages,
            data,
            join_code,
            operator_token,
            remembered,
            config,
        })
    }

    /// Where it listens, with the port that the system picked if it was given 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// As it was at the start.
    pub fn join_code(&self) -> &str {
        &self.join_code
    }

    /// The code as the operator renews it.
    pub fn watch_join_code(&self) -> watch::Receiver<String> {
        self.engine.watch_join_code()
    }

    /// The charters' bands and the rooms that it runs because it was last given them, and now was given none.
    pub fn remembered(&self) -> &[String] {
        &self.remembered
    }

    /// For copying it while it runs.
    pub fn store(&self) -> Store {
        self.data.store.clone()
    }

    /// The way in for adapters in this process. What they send is answered once the gateway runs.
    pub fn local_door(&self) -> LocalDoor {
        let host = crate::reachable_addresses(self.address).first().unwrap_or(&self.address).to_string();
        LocalDoor {
            engine: self.switchboard.engine.clone(),
            host,
            robots: self.engine.watch_robots(),
            data: Arc::downgrade(&self.data),
        }
    }

    /// For changes while it runs.
    pub fn switchboard(&self) -> Switchboard {
        self.switchboard.clone()
    }

    /// What it starts with.
    pub fn fit(&mut self, fittings: Fittings) {
        self.switchboard.fittings.send_replace(fittings.clone());
        self.engine.fit(fittings);
    }

    /// Without this, the console has no set-up.
    pub fn offer_set_up(&mut self, set_up: SetUp) {
        self.set_up = Some(set_up);
    }

    /// In place of [`Pages::read_charter`], with mistakes that each reader gets in their own language.
    pub fn set_charter_reader(&mut self, read: fn(&str) -> Result<Charter, Text>) {
        self.engine.set_charter_reader(read);
    }

    /// What the operator API asks for.
    pub fn operator_token(&self) -> &str {
        &self.operator_token
    }

    /// Runs until `shutdown`, or until the store fails: nothing can be acknowledged after that.
    /// `of_adapters` are served on the same port.
    pub async fn run(self, of_adapters: Router, shutdown: CancellationToken) -> Result<(), Error> {
        let Switchboard { engine: to_engine, fittings, link, name } = self.switchboard;
        let mut messages = self.messages;
        let activity = Activity::default();
        let shutdown = shutdown.child_token();
        let advertise = async {
            if !self.config.mdns {
                return std::future::pending().await;
            }
            discovery::advertise(name.subscribe(), self.address, &self.config.other_services).await
        };
        let door = socket::Door::new(to_engine.clone());
        let credentials = Credentials { data: self.data.clone(), operator_token: self.operator_token.into() };
        let Pages { speak, example_charters, .. } = self.config.pages;
        let api = operator_api::routes(
            to_engine.clone(),
            credentials.clone(),
            self.address,
            example_charters,
            activity.clone(),
            SpokenQuestions::new(fittings.subscribe()),
            self.set_up,
        )
        .merge(pages::feed_routes(to_engine.clone(), credentials, self.address, speak))
        .layer(axum::middleware::from_fn(caller::translate));
        let routes = Router::new()
            .route(DEVICE_PATH, get(socket::upgrade).with_state(door.clone()))
            .route(DEVICE_PATH, webrtc::route(to_engine.clone(), self.address.ip()))
            .merge(directory::routes(self.data.clone(), name.subscribe(), fittings.subscribe()))
            .merge(health::routes(to_engine.clone()))
            .merge(media::routes(to_engine.clone()))
            .merge(cards::routes(to_engine.clone(), name.subscribe()))
            .merge(of_adapters)
            .merge(pages::routes())
            .nest("/api/v1", api);
        let tcp = self.listener.tap_io(|stream| {
            let _ = stream.set_nodelay(true);
            let _ = SockRef::from(&*stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE));
        });
        let listener = EitherWay { tcp, fittings: fittings.subscribe() };
        let talk = async {
            self.engine.run(&mut messages, shutdown.clone()).await?;
            let _ = timeout(LONGEST_GOODBYE, self.data.outbox.wait_below(1)).await;
            Ok::<_, Error>(())
        };
        let stop_when_idle = async {
            activity.idle_for(self.config.idle_exit, &to_engine).await;
            tracing::info!("nobody has used the gateway for a while, so it stops");
            shutdown.cancel();
            std::future::pending::<()>().await;
        };
        tokio::select! {
            () = stop_when_idle => {}
            result = talk => result?,
            never = serve_http(listener, routes, HttpLimits::default()) => match never {},
            error = uplink::keep_up(link.subscribe(), &self.data, &to_engine) => return Err(error.into()),
            Err(error) = retention::follow(&self.data, fittings.subscribe()) => return Err(error.into()),
            never = advertise => match never {},
        }
        drop(messages);
        let _ = timeout(LONGEST_GOODBYE, door.all_gone()).await;
        self.data.store.sync().await?;
        self.data.store.scrub_before_stopping().await;
        Ok(())
    }
}
