//! The two ways to hold a seat: from a shell, and through MCP tools.

/// How the agent gives its commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Face {
    Shell,
    Tools,
}

impl Face {
    pub(super) fn name_of(self, command: &str) -> String {
        format!("`{command}`{}", if self == Self::Tools { " (tool)" } else { "" })
    }
}
