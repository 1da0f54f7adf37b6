//! The two firmwares that are driven over their own HTTP routes.

/// Which firmware a robot runs, as its front page tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AiStackchanKind {
    /// AI_StackChan2, which can also think for itself.
    Two,
    /// AI_StackChan_Ex, which serves only as a shell.
    Ex,
}
