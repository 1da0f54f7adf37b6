//! Signing in to Matrix and out again, while the robots stay connected.

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use stackchan_appservice::{Account, Credential, Session};
use stackchan_protocol::text;

use super::service::Advised;
use crate::{
    account_names::{full_id, name_venue},
    addresses::parse_url,
    folder::write_private,
    live::Settings,
    matrix_side::session_in,
};

#[derive(Deserialize)]
pub(super) struct Form {
    user: String,
    password: String,
    homeserver: Option<String>,
}

pub(super) async fn sign_in(settings: &Settings, form: Form) -> Result<()> {
    let folder = settings.folder();
    let is_free = settings.can_have_an_account() && !folder.session().exists();
    ensure!(is_free, Advised(text!("setup-has-matrix")));
    // A mistake in the file is better found before there is a session.
    settings.reload().await?;
    let user = full_id(&form.user);
    let server = match form.homeserver.filter(|typed| !typed.trim().is_empty()) {
        Some(typed) => parse_url(&typed)?.to_string(),
        None => user.split_once(':').context(Advised(text!("setup-needs-full-id")))?.1.to_owned(),
    };
    let credential = Credential::Password { user, password: form.password };
    let session = Session::try_sign_in(&server, credential).await?.map_err(|why| anyhow!(why))?;
    write_private(&folder.session(), &serde_json::to_string_pretty(&session)?)?;
    name_venue(folder, &settings.in_force().config, session.user())?;
    take_up(settings).await
}

pub(super) async fn take_up(settings: &Settings) -> Result<()> {
    // The venue may have got its name from the account.
    settings.reload().await?;
    settings.take_up_account().await
}

pub(super) async fn sign_out(settings: &Settings) -> Result<()> {
    let folder = settings.folder();
    let session = session(settings)?;
    settings.put_down_account().await?;
    if let Err(why) = session.sign_out(&folder.keys()).await {
        settings.take_up_account().await?;
        return Err(anyhow!(Advised(text!("setup-sign-out-failed", why))));
    }
    Ok(std::fs::remove_file(folder.session())?)
}

pub(super) async fn try_out(settings: &Settings) -> Result<Value> {
    let findings = Account::examine(&session(settings)?).await?;
    let told = findings.into_iter().map(|finding| {
        json!({"what": finding.hop, "isFine": finding.outcome.is_ok(), "words": finding.outcome.unwrap_or_else(|why| why)})
    });
    Ok(told.collect())
}

fn session(settings: &Settings) -> Result<Session> {
    session_in(settings.folder())?.context(Advised(text!("setup-not-signed-in")))
}
