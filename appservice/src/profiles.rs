//! The names and faces of a venue's users. Each is set only when it changes, as every room hears of a change.

use base64::{Engine, prelude::BASE64_STANDARD};
use ruma::{
    MxcUri, OwnedMxcUri, UserId,
    api::client::{
        media::create_content,
        profile::{get_profile, set_avatar_url, set_display_name},
    },
};
use serde::{Deserialize, Serialize};
use stackchan_protocol::{AgentId, AvatarKind, StackChanAgentCard, text};
use stackchan_store::{Batch, Result, Store, Table};

use crate::{
    face,
    homeserver::{Homeserver, RequestError},
    hub::Hub,
    mapping,
    names::Names,
    setback::Attempt,
    venue_tokens::hash,
};

const MOST_FACES: usize = 256;
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub(crate) struct Profiles {
    /// By user id.
    known: Table<Profile>,
    /// An account's robots' faces, by agent id.
    faces: Table<Profile>,
    /// Two rooms may want the same user at once.
    changing: tokio::sync::Mutex<()>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Profile {
    /// `None` for the host.
    agent: Option<AgentId>,
    name: String,
    /// A hash of the picture that the card asked for, if it did.
    picture: Option<String>,
    avatar: Option<OwnedMxcUri>,
}

impl Profiles {
    pub(crate) fn new(store: &Store, names: &Names) -> Self {
        Self {
            known: Table::new(store, &format!("profiles {}", names.venue)),
            faces: Table::new(store, &format!("faces {}", names.venue)),
            changing: Default::default(),
        }
    }

    pub(crate) fn agent_of(&self, user: &UserId) -> Result<Option<AgentId>> {
        Ok(self.known.get(user.as_str())?.and_then(|profile| profile.agent))
    }

    pub(crate) fn avatar_of(&self, user: &UserId) -> Result<Option<OwnedMxcUri>> {
        Ok(self.known.get(user.as_str())?.and_then(|profile| profile.avatar))
    }

    pub(crate) fn face_of(&self, agent: &AgentId) -> Result<Option<OwnedMxcUri>> {
        Ok(self.faces.get(agent.as_str())?.and_then(|profile| profile.avatar))
    }

    /// Makes the agent's puppet, or with no card the venue's host, and brings its profile up to date.
    pub(crate) async fn make_ready(&self, hub: &Hub, names: &Names, card: Option<&StackChanAgentCard>) -> Attempt<()> {
        if names.is_account() {
            return match card {
                Some(card) => self.upload_face(hub, names, card).await,
                None => Ok(()),
            };
        }
        let user = card.map_or_else(|| names.host.clone(), |card| names.puppet(&card.agent_id));
        let name = card.map_or_else(|| mapping::host_name(names), |card| mapping::puppet_name(names, card));
        let picture = card.and_then(picture_of);
        let _alone = self.changing.lock().await;
        let known = self.known.get(user.as_str())?;
        if known.is_none() && card.is_some() {
            self.check_cap(hub, names)?;
        }
        hub.homeserver.make_ready(&user).await?;
        let agent = card.map(|card| card.agent_id.clone());
        let mut wanted = Profile { agent, name, picture: picture.map(hash), avatar: None };
        let shown = match known {
            Some(known) if (&known.name, &known.picture) == (&wanted.name, &wanted.picture) => return Ok(()),
            Some(known) => known,
            // The user may be older than this store.
            None => shown_now(&hub.homeserver, &user, &wanted).await?,
        };
        wanted.avatar = if shown.avatar.is_some() && shown.picture == wanted.picture {
            shown.avatar
        } else {
            unless_refused(
                set_avatar(&hub.homeserver, &user, picture, card.map(|card| card.display_name.as_str())).await,
            )?
        };
        if shown.name != wanted.name {
            #[expect(deprecated, reason = "its successor is missing from all but the newest servers")]
            let rename = set_display_name::v3::Request::new(user.clone(), Some(wanted.name.clone()));
            unless_refused(hub.homeserver.as_user(&user, rename).await)?;
        }
        let mut batch = Batch::default();
        self.known.put(&mut batch, user.as_str(), &wanted);
        Ok(hub.store.apply(batch)?)
    }

    /// For the messages of a robot that has no user of its own.
    async fn upload_face(&self, hub: &Hub, names: &Names, card: &StackChanAgentCard) -> Attempt<()> {
        let agent = &card.agent_id;
        let picture = picture_of(card);
        let mut wanted = Profile {
            agent: Some(agent.clone()),
            name: card.display_name.clone(),
            picture: picture.map(hash),
            avatar: None,
        };
        let _alone = self.changing.lock().await;
        let is_due = match self.faces.get(agent.as_str())? {
            Some(known) => (&known.name, &known.picture) != (&wanted.name, &wanted.picture),
            // Visitors' robots come and go, and each face is a file on the account's homeserver.
            None => self.faces.page(None, MOST_FACES)?.len() < MOST_FACES,
        };
        if !is_due {
            return Ok(());
        }
        let seed = format!("{}/{agent}", names.host);
        wanted.avatar =
            unless_refused(upload(&hub.homeserver, &names.host, &seed, picture, Some(&card.display_name)).await)?;
        let mut batch = Batch::default();
        self.faces.put(&mut batch, agent.as_str(), &wanted);
        Ok(hub.store.apply(batch)?)
    }

    fn check_cap(&self, hub: &Hub, names: &Names) -> Attempt<()> {
        let most = hub.caps_of(&names.venue).puppets;
        if self.known.all()?.iter().filter(|(_, profile)| profile.agent.is_some()).count() < most {
            return Ok(());
        }
        let why = text!("problem-most-puppets", most).in_process_language();
        Err(RequestError::Unsendable(why).into())
    }
}

/// The card's own picture, if it is in the card or in Matrix. Other addresses are not fetched: they could lead anywhere.
fn picture_of(card: &StackChanAgentCard) -> Option<&str> {
    let url = card.avatar.as_ref().filter(|avatar| avatar.kind == AvatarKind::Image)?.url.as_deref()?;
    (<&MxcUri>::from(url).is_valid() || image_in_data_url(url).is_some()).then_some(url)
}

fn image_in_data_url(url: &str) -> Option<(&str, Vec<u8>)> {
    let (mime_type, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
    if !IMAGE_TYPES.contains(&mime_type) {
        return None;
    }
    Some((mime_type, BASE64_STANDARD.decode(data).ok()?))
}

async fn shown_now(homeserver: &Homeserver, user: &UserId, wanted: &Profile) -> Attempt<Profile> {
    let shown = unless_refused(homeserver.as_user(user, get_profile::v3::Request::new(user.to_owned())).await)?;
    let field = |name: &str| shown.as_ref()?.get(name)?.as_str();
    let name = field("displayname").unwrap_or_default().to_owned();
    Ok(Profile { name, avatar: field("avatar_url").filter(|url| !url.is_empty()).map(Into::into), ..wanted.clone() })
}

async fn set_avatar(
    homeserver: &Homeserver,
    user: &UserId,
    picture: Option<&str>,
    name: Option<&str>,
) -> std::result::Result<OwnedMxcUri, RequestError> {
    let avatar = upload(homeserver, user, user.as_str(), picture, name).await?;
    #[expect(deprecated, reason = "its successor is missing from all but the newest servers")]
    let request = set_avatar_url::v3::Request::new(user.to_owned(), Some(avatar.clone()));
    homeserver.as_user(user, request).await.map(|_| avatar)
}

/// With no picture, a face is drawn from `seed`.
async fn upload(
    homeserver: &Homeserver,
    user: &UserId,
    seed: &str,
    picture: Option<&str>,
    name: Option<&str>,
) -> std::result::Result<OwnedMxcUri, RequestError> {
    if let Some(url) = picture.filter(|url| url.starts_with("mxc:")) {
        return Ok(url.into());
    }
    let (mime_type, file) =
        picture.and_then(image_in_data_url).unwrap_or_else(|| ("image/png", face::draw(seed, name)));
    let mut upload = create_content::v3::Request::new(file);
    upload.content_type = Some(mime_type.to_owned());
    Ok(homeserver.as_user(user, upload).await?.content_uri)
}

/// A server may forbid profiles or media, and the talk does not depend on them.
fn unless_refused<T>(result: std::result::Result<T, RequestError>) -> Attempt<Option<T>> {
    match result {
        Err(error) if error.is_passing() => Err(error.into()),
        result => Ok(result.inspect_err(|error| tracing::debug!("a profile could not be set: {error}")).ok()),
    }
}
