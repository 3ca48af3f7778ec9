//! `--generate`: a tool's man page and shell completions, made from its flags.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueEnum};
use clap_complete::Shell;

const FLAG: &str = "generate";
const EXIT_STATUS: &str = ".SH EXIT STATUS\n0 on success, 1 when a gate fails, and 2 on an error.\n";

pub(super) fn flag() -> Arg {
    let shells = Shell::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    Arg::new(FLAG)
        .long(FLAG)
        .value_name("KIND")
        .value_parser(PossibleValuesParser::new(std::iter::once("man".into()).chain(shells)))
        .exclusive(true)
        .help("Print the man page, or a shell's completions")
        .help_heading("Set-up")
}

/// Parsed apart from the tool's own flags, since some of those are required.
pub(super) fn asked_for() -> Option<String> {
    Command::new(FLAG).arg(flag()).try_get_matches().ok()?.remove_one(FLAG)
}

pub(super) fn generate(mut command: Command, kind: &str) -> String {
    let (name, mut text) = (command.get_name().to_owned(), Vec::new());
    match kind.parse::<Shell>() {
        Ok(shell) => clap_complete::generate(shell, &mut command, name, &mut text),
        Err(_) => return man_page(command),
    }
    String::from_utf8_lossy(&text).into_owned()
}

fn man_page(command: Command) -> String {
    let examples = command.get_after_long_help().or(command.get_after_help()).map(ToString::to_string);
    let mut page = Vec::new();
    // Writing to memory cannot fail.
    _ = clap_mangen::Man::new(command.after_help(None).after_long_help(None)).render(&mut page);
    let mut page = String::from_utf8_lossy(&page).into_owned() + EXIT_STATUS + ".SH EXAMPLES\n.nf\n";
    // Unfilled, so that each example keeps its own line.
    for line in examples.unwrap_or_default().lines().filter(|line| !line.starts_with("Example")) {
        page += &format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"));
    }
    page + ".fi\n"
}
