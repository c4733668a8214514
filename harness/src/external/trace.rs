//! Where an optimizer failed, by its assertion or its top frames: LLVM's, Python's or Rust's.
//!
//! Known-findings lists hold these words, so they leave out what changes from build to build, such as
//! addresses and folders, and line numbers wherever something else tells two places apart.

use std::process::ExitStatus;

use crate::breakage::generalize;

/// So many frames of a stack name the place.
const FRAMES: usize = 2;

/// The messages of Rust's that many places share.
const COMMON_PANICS: &[&str] = &[
    "called `",
    "index out",
    "attempt to",
    "assertion `",
    "explicit panic",
    "internal error",
    "not ",
    "range ",
];

/// What a failed optimizer wrote, without its warnings and remarks.
pub(super) fn lines(stderr: &str) -> Vec<&str> {
    let is_aside = |line: &str| {
        ["remark: ", "warning: ", "note: "]
            .iter()
            .any(|word| line.starts_with(word) || line.contains(&format!(": {word}")))
    };
    stderr.lines().filter(|line| !line.trim().is_empty() && !is_aside(line)).collect()
}

pub(super) fn site(status: ExitStatus, lines: &[&str]) -> String {
    let status = status.to_string().replace(" (core dumped)", "");
    let site = told_site(lines).unwrap_or_else(|| {
        let frames = lines.iter().filter_map(|line| frame(line));
        let own = frames.take_while(|name| {
            !["PassManager", "PassModel", "Adaptor"].iter().any(|word| name.contains(word))
        });
        match (own.take(FRAMES).collect::<Vec<_>>().join(" from "), lines.last()) {
            (frames, _) if !frames.is_empty() => format!("{status} in {frames}"),
            (_, Some(last)) if status.starts_with("exit") => {
                format!("{status}: {}", generalize(last))
            }
            _ => status,
        }
    });
    site.chars().filter(|letter| !letter.is_control()).take(240).collect()
}

/// The place of an exception, a panic or a failed assertion.
pub(super) fn told_site(lines: &[&str]) -> Option<String> {
    python(lines).or_else(|| rust(lines)).or_else(|| llvm(lines))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn llvm(lines: &[&str]) -> Option<String> {
    lines.iter().enumerate().find_map(|(index, line)| {
        if let Some(start) = line.find("Assertion") {
            // macOS goes on with the function, the file and the line.
            line[start..].split(", function ").next().map(|said| said.replace('`', "'"))
        } else if let Some(start) = line.find("LLVM ERROR") {
            Some(generalize(&line[start..]))
        } else {
            let file =
                file_name(line.strip_prefix("UNREACHABLE executed at ")?).split(':').next()?;
            let said = index.checked_sub(1).map(|before| generalize(lines[before]));
            Some(format!("UNREACHABLE in {file}: {}", said.unwrap_or_default()))
        }
    })
}

/// The exception, with the innermost statement outside Python's own library.
fn python(lines: &[&str]) -> Option<String> {
    let trace = &lines[lines
        .iter()
        .rposition(|line| line.starts_with("Traceback (most recent call last)"))?
        + 1..];
    let exception = trace.iter().find(|line| !line.starts_with(' '))?.split(':').next()?;
    let is_frame = |line: &&str| line.starts_with("  File \"");
    let is_own = |line: &&str| {
        is_frame(line) && (!line.contains("/lib/python") || line.contains("-packages/"))
    };
    let at = trace.iter().rposition(is_own).or_else(|| trace.iter().rposition(is_frame))?;
    // One function may have many such statements.
    let is_bare = |statement: &str| {
        ["assert False", "assert 0"].contains(&statement)
            || statement.starts_with("raise") && !statement.contains(['"', '\''])
    };
    let place = trace[at].rsplit_once("\", ")?.1;
    Some(
        match (trace.get(at + 1).filter(|line| line.starts_with("    ")), place.split_once(", in "))
        {
            (Some(statement), Some((_, function))) if !is_bare(statement.trim()) => {
                format!("{exception} in {function}: {}", statement.trim())
            }
            _ => format!("{exception} at {place}"),
        },
    )
}

fn rust(lines: &[&str]) -> Option<String> {
    let at = lines.iter().position(|line| line.contains("panicked at "))?;
    let mut place = file_name(lines[at].split_once("panicked at ")?.1).split(':');
    let (file, said) = (place.next()?, lines.get(at + 1).copied().unwrap_or_default());
    Some(if said.starts_with("assertion failed: ") {
        format!("panic in {file}: {said}")
    } else if COMMON_PANICS.iter().any(|start| said.starts_with(start)) {
        format!("panic at {file}:{}", place.next()?)
    } else {
        format!("panic in {file}: {}", generalize(said))
    })
}

/// The function in a line of LLVM's stack trace, unless it belongs to the handler that prints the trace.
fn frame(line: &str) -> Option<String> {
    let whole = match line.split_once("(_Z") {
        // Releases up to 15 may leave the trace to glibc.
        Some((_, rest)) if line.ends_with(']') => {
            let symbol = format!("_Z{}", rest.split('+').next()?);
            cpp_demangle::Symbol::new(&symbol).ok()?.demangle(&Default::default()).ok()?
        }
        _ => line.split_once(" 0x")?.1.split_once(' ')?.1.to_owned(),
    };
    let whole = whole.replace("(anonymous namespace)::", "");
    let function = whole.split(['(', '<', '+']).next()?.split_whitespace().last()?;
    (function.contains("::") && !function.starts_with("llvm::sys::")).then(|| function.to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn each_sort_of_trace_gives_its_place() {
        for (stderr, expected) in [
            (
                "remark: f.c:1:2: hello\n/lib/libLLVM-14.so.1(_ZN4llvm3sys17RunSignalHandlersEv+0xee)[0x7f]\n\
                 /lib/libLLVM-14.so.1(+0xe3c5)[0x7f]\n/lib/libLLVM-14.so.1(_ZN4llvm4foldEi+0x31)[0x7f]\n\
                 /lib/libLLVM-14.so.1(_ZN4llvm11PassManager3runEv+0x1)[0x7f]\n/bin/opt(_ZN4llvm3allEv+0x1)[0x5]",
                "signal: 11 (SIGSEGV) in llvm::fold",
            ),
            (
                "4  libLLVM.so 0x7f llvm::a(int) + 7\n5  libLLVM.so 0x7f\n6  libLLVM.so 0x7f bool llvm::b<int, char>(int) + 9\n7  opt 0x5 llvm::c() + 1",
                "signal: 11 (SIGSEGV) in llvm::a from llvm::b",
            ),
            (
                "opt: /src/a.cpp:12: void f(): Assertion `x > 1' failed.",
                "Assertion 'x > 1' failed.",
            ),
            (
                "bad opcode 17\nUNREACHABLE executed at /src/a.cpp:12!",
                "UNREACHABLE in a.cpp: bad opcode _",
            ),
            (
                "Traceback (most recent call last):\n  File \"o.py\", line 9, in <module>\n    fold(x)\n  \
                 File \"o.py\", line 3, in fold\n    assert x != 1\n           ^^^^^^\nAssertionError",
                "AssertionError in fold: assert x != 1",
            ),
            (
                "Traceback (most recent call last):\n  File \"o.py\", line 3, in fold\n    assert False\nAssertionError",
                "AssertionError at line 3, in fold",
            ),
            (
                "thread 'main' (7) panicked at src/a.rs:3:5:\nassertion failed: n < 2",
                "panic in a.rs: assertion failed: n < 2",
            ),
            (
                "thread 'main' panicked at src/a.rs:3:5:\ncalled `Option::unwrap()` on a `None` value",
                "panic at a.rs:3",
            ),
        ] {
            assert_eq!(site(ExitStatus::from_raw(11), &lines(stderr)), expected);
        }
    }
}
