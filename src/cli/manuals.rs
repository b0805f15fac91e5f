//! Shell completions and manual pages, made from the grammar of the command line.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use crate::diagnostic::error::{Context, Result};
use crate::system::files;

/// Where each shell looks for completions, under a `share` folder.
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/refines"),
    (Shell::Fish, "fish/vendor_completions.d/refines.fish"),
    (Shell::Zsh, "zsh/site-functions/_refines"),
];

pub(super) fn write(share: &Path) -> Result<()> {
    for (shell, path) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "refines", &mut script);
        files::replace(&share.join(path), &files::decode(&script))?;
    }
    let pages = share.join("man/man1");
    std::fs::create_dir_all(&pages)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &pages))
        .cannot("write the manual to", pages.display())
}
