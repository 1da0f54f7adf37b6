//! What the venue does with each kind of message. These have no state of their own.

pub(super) mod fitting;
pub(super) mod frames;
pub(super) mod greeting;
pub(super) mod guests;
pub(super) mod hosting;
pub(super) mod lane;
mod letters;
mod listing;
mod mail;
pub(super) mod meeting;
pub(super) mod memories;
pub(super) mod moving;
pub(super) mod people;
pub(super) mod questions;
pub(super) mod robots;
pub(super) mod rooms;
pub(super) mod seats;
pub(super) mod startup;
pub(super) mod status;
pub(super) mod steering;
