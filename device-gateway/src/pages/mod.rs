//! The stage, the console and the browser robot: their files, their links, and the stage's feed.

mod feed;
mod files;

mod links;
mod speech;

pub(crate) use self::{
    feed::routes as feed_routes,
    files::routes,
    links::{Site, with_qr},
};
