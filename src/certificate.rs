//! What the pages are served by HTTPS with: the operator's certificate, or one that the gateway makes.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair, date_time_ymd};
use stackchan_gateway::{Https, reachable_addresses};

use crate::{
    config::Config,
    folder::{Folder, create_private_dir, write_private},
    text_file,
    words::words,
};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Apple's systems refuse one that lasts much longer.
const VALID_DAYS: u32 = 397;
/// Until then it is kept, since a phone's exception is for one certificate.
const RENEW_AFTER_DAYS: u32 = 330;

pub(crate) fn for_pages(folder: &Folder, config: &Config) -> Result<Option<Https>> {
    let settings = &config.https;
    if !settings.is_on() {
        return Ok(None);
    }
    let own = folder.own_certificate();
    let [certificate, key] = match (&settings.certificate, &settings.key) {
        (Some(certificate), Some(key)) => [certificate, key],
        (None, None) => {
            let age = own.metadata().and_then(|file| file.modified()).map(|made| made.elapsed().unwrap_or_default());
            if !age.is_ok_and(|age| age < DAY * RENEW_AFTER_DAYS) {
                create_private_dir(&folder.0)?;
                write_private(&own, &make(config)?)?;
            }
            [&own, &own]
        }
        _ => bail!(words!("setup-https-pair")),
    };
    if let Some(name) = &settings.name
        && url::Host::parse(name).is_err()
    {
        bail!(words!("setup-https-name"));
    }
    let https = Https::from_pem(&text_file::read(certificate)?, &text_file::read(key)?, settings.name.clone());
    https.map(Some).map_err(|why| anyhow!("{}: {why}", certificate.display()))
}

fn make(config: &Config) -> Result<String> {
    let addresses = reachable_addresses(config.gateway.listen).into_iter().map(|address| address.ip().to_string());
    let mut params = CertificateParams::new(Vec::from_iter(addresses.chain(["localhost".to_owned()])))?;
    params.distinguished_name.push(DnType::CommonName, "stackchan-bridge");
    params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let yesterday = date_time_ymd(1970, 1, 1) + std::time::UNIX_EPOCH.elapsed()? - DAY;
    params.not_before = yesterday;
    params.not_after = yesterday + DAY * VALID_DAYS;
    let key = KeyPair::generate()?;
    Ok(format!("{}{}", params.self_signed(&key)?.pem(), key.serialize_pem()))
}
