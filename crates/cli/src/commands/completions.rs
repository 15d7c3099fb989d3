//! `eigencut completions`: a script that teaches a shell the commands and options.

use anyhow::ensure;
use clap::CommandFactory;

use crate::files;
use crate::session::Session;
use crate::status::Usage;

#[derive(clap::Args, serde::Serialize)]
pub struct Args {
    /// The shell
    #[serde(skip)]
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, session: &Session) -> anyhow::Result<()> {
    let names_a_file = session.common.output.is_some() || session.common.report.is_some();
    ensure!(!names_a_file, Usage("the script goes to standard output; redirect it with >".into()));
    // In memory first, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Arguments::command(), "eigencut", &mut script);
    files::print(|out| out.write_all(&script))
}
