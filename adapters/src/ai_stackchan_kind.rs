//! The two firmwares that are driven over their own HTTP routes.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AiStackchanKind {
    Two,
    Ex,
}
