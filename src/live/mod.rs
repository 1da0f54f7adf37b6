//! The settings of a venue that runs. `config.toml` is their one home, whether the console writes it or a person.

mod fittings;
mod matrix;
mod settings;

pub(crate) use self::{
    fittings::fittings,
    matrix::Runner,
    settings::{Flags, InForce, Settings},
};
