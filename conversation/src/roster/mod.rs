//! Who is here: the agents of this venue and of others, their seats, and the names under which they appear.

pub(crate) mod member;
pub(crate) mod members;
pub(crate) mod names;
pub(crate) mod seating;
