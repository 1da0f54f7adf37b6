//! The one setting, in an image of a robot's NVS partition, that says which server it asks as it starts.

use std::collections::BTreeMap;

use esp_nvs::{FLASH_SECTOR_SIZE, ItemType, Key, Nvs, error::Error, mem_flash::MemFlash};
use stackchan_protocol::text;

const WIFI: Key = Key::from_str("wifi");
const OTA_URL: Key = Key::from_str("ota_url");
/// NVS needs three pages, and no partition table gives it more than this.
const PAGES: std::ops::RangeInclusive<usize> = 3..=64;

/// Every value as text, by namespace and key.
type Contents = BTreeMap<(String, String), String>;

/// `None` if the robot asks its maker's server.
pub fn ota_url_in(image: &[u8]) -> Result<Option<String>, String> {
    match open(image)?.get::<String>(&WIFI, &OTA_URL) {
        Ok(url) => Ok(Some(url).filter(|url| !url.is_empty())),
        Err(Error::KeyNotFound | Error::NamespaceNotFound) => Ok(None),
        Err(why) => Err(unreadable(why)),
    }
}

/// The image with that setting changed, or taken out. Also returns how many others it holds, all checked to be as before.
pub fn with_ota_url(image: &[u8], url: Option<&str>) -> Result<(Vec<u8>, usize), String> {
    let mut nvs = open(image)?;
    let others = others_in(&mut nvs).map_err(unreadable)?;
    let written = match url {
        Some(url) => nvs.set(&WIFI, &OTA_URL, url),
        None => nvs.delete(&WIFI, &OTA_URL),
    };
    match written {
        Ok(()) => {}
        Err(Error::FlashFull) => return Err(text!("nvs-full").in_process_language()),
        Err(why) => return Err(text!("nvs-not-stored", why).in_process_language()),
    }
    let changed = nvs.into_inner().into_inner();
    if others_in(&mut open(&changed)?).as_ref() != Ok(&others) || ota_url_in(&changed)?.as_deref() != url {
        return Err(text!("nvs-not-read-back").in_process_language());
    }
    Ok((changed, others.len()))
}

fn open(image: &[u8]) -> Result<Nvs<MemFlash>, String> {
    if !image.len().is_multiple_of(FLASH_SECTOR_SIZE) || !PAGES.contains(&(image.len() / FLASH_SECTOR_SIZE)) {
        return Err(text!("nvs-wrong-size", bytes = image.len()).in_process_language());
    }
    let mut nvs = Nvs::new(0, image.len(), MemFlash::from_bytes(image.to_vec())).map_err(unreadable)?;
    if nvs.namespaces().next().is_none() || nvs.statistics().map_err(unreadable)?.pages.corrupted > 0 {
        return Err(text!("nvs-empty").in_process_language());
    }
    Ok(nvs)
}

fn others_in(nvs: &mut Nvs<MemFlash>) -> Result<Contents, Error> {
    let entries: Vec<_> = nvs.typed_entries().collect::<Result<_, _>>()?;
    let others = entries.into_iter().filter(|(space, key, _)| (*space, *key) != (WIFI, OTA_URL));
    let read = |(space, key, kind): (Key, Key, ItemType)| {
        macro_rules! value {
            ($type:ty) => {
                format!("{kind:?} {:?}", nvs.get::<$type>(&space, &key)?)
            };
        }
        let value = match kind {
            ItemType::U8 => value!(u8),
            ItemType::I8 => value!(i8),
            ItemType::U16 => value!(u16),
            ItemType::I16 => value!(i16),
            ItemType::U32 => value!(u32),
            ItemType::I32 => value!(i32),
            ItemType::U64 => value!(u64),
            ItemType::I64 => value!(i64),
            ItemType::Sized => value!(String),
            _ => value!(Vec<u8>),
        };
        Ok(((format!("{space:?}"), format!("{key:?}")), value))
    };
    others.map(read).collect()
}

fn unreadable(why: Error) -> String {
    text!("nvs-unreadable", why).in_process_language()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Flash is overwritten and never shifted, so each input is laid over a sound image.
    #[test]
    fn fuzz_nvs_images() {
        let mut nvs = Nvs::new(0, 4 * FLASH_SECTOR_SIZE, MemFlash::new(4)).unwrap();
        nvs.set(&WIFI, &Key::from_str("ssid"), "hall").unwrap();
        nvs.set(&WIFI, &Key::from_str("channel"), 6_u8).unwrap();
        nvs.set(&Key::from_str("phy"), &Key::from_str("calibration"), &[7_u8; 80][..]).unwrap();
        nvs.set(&WIFI, &OTA_URL, "http://old.example/").unwrap();
        let image = nvs.into_inner().into_inner();
        let used = image.iter().rposition(|byte| *byte != 0xff).unwrap();
        let start = used - used % FLASH_SECTOR_SIZE;
        crate::fuzz::with_bytes(&[&image[start..=used]], |bytes| {
            let mut damaged = image.clone();
            damaged[start..].iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
            let _ = (ota_url_in(&damaged), with_ota_url(&damaged, None));
            with_ota_url(&damaged, Some("http://new.example/")).is_ok()
        });
    }
}
