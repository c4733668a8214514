//! Runs the commands that the README and the manual show.
//!
//! Each page gets a copy of the examples, the corpus and the file tests, and its `sh` and `console`
//! blocks run there in order. No command may be a usage error. In a `console` block the lines shown
//! must be printed, in order, with any numbers; `...` stands for any text. Lines that start with
//! `cargo` are left to `.ci/run`, and `--time` and `--cases` are cut down.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Outcome, Sandbox, project};

/// A command, and the output that the page shows for it.
fn commands(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
    for block in page.split("\n```").skip(1).step_by(2) {
        let mut lines = block.lines();
        let prompt = match lines.next() {
            Some("sh") => "",
            Some("console") => "$ ",
            _ => continue,
        };
        for line in lines {
            match (commands.last_mut(), line.strip_prefix(prompt)) {
                (Some((command, _)), _) if is_unfinished(command) => {
                    *command += &format!("\n{line}")
                }
                (_, Some(command)) => commands.push((command.to_owned(), Vec::new())),
                (last, None) => last.expect("a console block starts with a command").1.push(line),
            }
        }
    }
    commands.retain(|(command, _)| !command.starts_with("cargo "));
    commands
}

fn is_unfinished(command: &str) -> bool {
    command.ends_with(['\\', '|']) || command.contains("<<'END'") && !command.ends_with("\nEND")
}

fn shortened(command: &str) -> String {
    [("--time ", "2s"), ("--cases ", "40")].iter().fold(
        command.to_owned(),
        |command, (flag, less)| match command.split_once(flag) {
            Some((start, rest)) => {
                format!("{start}{flag}{less} {}", rest.split_once(' ').map_or("", |(_, rest)| rest))
            }
            None => command,
        },
    )
}

/// The text with each number, and each word of hexadecimal digits, as one `0`.
fn without_numbers(text: &str) -> String {
    let is_number = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && word.chars().all(|c| c.is_ascii_hexdigit())
    };
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric());
    words
        .map(|piece| match piece.trim_end_matches(|c: char| !c.is_alphanumeric()) {
            word if is_number(word) => piece.replacen(word, "0", 1),
            _ => piece.to_owned(),
        })
        .collect()
}

fn shell(sandbox: &Sandbox, command: &str) -> Outcome {
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    Command::new("bash")
        .args(["-c", command])
        .current_dir(sandbox.path(""))
        .env("PATH", path)
        .output()
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_manuals_commands_work() {
    let mut pages = harness::files::find(Path::new(&project("docs")), |path| {
        path.extension().is_some_and(|kind| kind == "md")
    })
    .unwrap();
    pages.push(project("README.md").into());
    let mut count = 0;
    for page in pages {
        let sandbox = Sandbox::new();
        let links = format!(
            "ln -s '{BINARY}' bin/; for tool in opt clang; do ln -s $(which $tool-22) bin/$tool; done"
        );
        let copies = format!(
            "cp -r '{0}/corpus' .; cp -r '{0}'/examples/{{serve,*.ll}} examples/; cp -r '{0}/tests/passes' tests/",
            project("")
        );
        shell(&sandbox, &format!("set -e; mkdir bin tests examples; {links}; {copies}")).exits(0);

        for (command, shown) in commands(&std::fs::read_to_string(&page).unwrap()) {
            let outcome = shell(&sandbox, &format!("exec 2>&1\n{}", shortened(&command)));
            let context = format!("{}: {command}\n{}", page.display(), outcome.stdout);
            assert!(
                [0, 1].contains(&outcome.status) || !shown.is_empty(),
                "status {}, {context}",
                outcome.status
            );
            let printed = without_numbers(&outcome.stdout);
            let mut rest = printed.as_str();
            for piece in shown
                .iter()
                .flat_map(|line| line.split("..."))
                .map(|piece| without_numbers(piece.trim()))
            {
                rest = rest
                    .split_once(&piece)
                    .unwrap_or_else(|| panic!("`{piece}` is not printed; {context}"))
                    .1;
            }
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} commands were found");
}
