//! What more can be done with a command that is one call of LLVM's `opt`: its passes can be listed
//! and replaced, and flags can be added.

use std::ops::Range;

use super::External;

/// A command of plain words, one of which names `opt`.
#[derive(Clone, Copy)]
pub(crate) struct Opt<'a> {
    pub(crate) external: &'a External,
    /// Where the arguments of `opt` start among the command's words.
    pub(super) start: usize,
}

/// The flags that bear on how a module is read, and so on what it means.
const LOADING: &[&str] = &[
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "data-layout",
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "opaque-pointers",
    "force-opaque-pointers",
];

/// The flags whose value is often the next word.
const SEPARATE_VALUE: &[&str] = &[
    "o",
    "p",
    "passes",
    "load",
    "load-pass-plugin",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "data-layout",
    "aa-pipeline",
    "debug-only",
    "pass-remarks",
    "pass-remarks-missed",
    "pass-remarks-analysis",
    "pass-remarks-output",
];

/// One argument of `opt`, of one word or two.
pub(crate) struct Argument<'a> {
    /// Without dashes. `None` for a word that is no flag.
    pub(crate) name: Option<&'a str>,
    pub(crate) value: Option<&'a str>,
    pub(crate) words: Range<usize>,
}

pub(crate) fn arguments(words: &[String]) -> impl Iterator<Item = Argument<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, word) = (next, words.get(next)?.as_str());
        next += 1;
        let flag = word
            .strip_prefix('-')
            .filter(|flag| !flag.is_empty())
            .map(|flag| flag.trim_start_matches('-'));
        let (name, value) = match flag.map(|flag| (flag, flag.split_once('='))) {
            None => (None, Some(word)),
            Some((_, Some((name, value)))) => (Some(name), Some(value)),
            Some((name, None)) if SEPARATE_VALUE.contains(&name) && next < words.len() => {
                next += 1;
                (Some(name), Some(words[start + 1].as_str()))
            }
            Some((name, None)) => (Some(name), None),
        };
        Some(Argument { name, value, words: start..next })
    })
}

/// Those of `opt`'s words with which it reads a module just as it would with all of them.
pub(crate) fn loading_flags(words: &[String]) -> Vec<&str> {
    let loading = arguments(words)
        .filter(|argument| argument.name.is_some_and(|name| LOADING.contains(&name)));
    loading.flat_map(|argument| &words[argument.words]).map(String::as_str).collect()
}

/// Each word of the text of `-passes=`, with the comma or parenthesis after it.
fn tokens(pipeline: &str) -> impl Iterator<Item = (&str, char)> {
    let (mut start, mut depth) = (0, 0u32);
    pipeline.char_indices().chain([(pipeline.len(), ',')]).filter_map(move |(at, letter)| {
        depth = (depth + u32::from(letter == '<')).saturating_sub(u32::from(letter == '>'));
        (depth == 0 && "(,)".contains(letter))
            .then(|| (pipeline[std::mem::replace(&mut start, at + 1)..at].trim(), letter))
    })
}

/// The passes in the text of `-passes=`, with their parameters and without the managers around them.
/// A pass under `loop-mssa` keeps that, as it may not run without.
pub(crate) fn leaves(pipeline: &str) -> Vec<String> {
    let (mut leaves, mut managers) = (Vec::new(), Vec::new());
    for (word, end) in tokens(pipeline) {
        match (word, end, managers.last()) {
            (manager, '(', _) => managers.push(manager),
            ("", ..) => {}
            (leaf, _, Some(&"loop-mssa")) => leaves.push(format!("loop-mssa({leaf})")),
            (leaf, ..) => leaves.push(leaf.to_owned()),
        }
        managers.pop_if(|_| end == ')');
    }
    leaves
}

/// The pipeline with only those of its [`leaves`], and the managers around them.
pub(crate) fn keeping(pipeline: &str, kept: &[usize]) -> String {
    let (mut outer, mut passes, mut numbers) = (Vec::new(), Vec::new(), 0..);
    for (word, end) in tokens(pipeline) {
        if end == '(' {
            outer.push((word, std::mem::take(&mut passes)));
        } else if !word.is_empty() && numbers.next().is_some_and(|number| kept.contains(&number)) {
            passes.push(word.to_owned());
        }
        if let Some((manager, before)) = outer.pop_if(|_| end == ')') {
            let inner = std::mem::replace(&mut passes, before).join(",");
            passes.extend((!inner.is_empty()).then(|| format!("{manager}({inner})")));
        }
    }
    passes.join(",")
}

/// The name in one of [`leaves`].
pub(crate) fn leaf_name(leaf: &str) -> &str {
    let leaf = leaf.strip_prefix("loop-mssa(").unwrap_or(leaf);
    leaf.split(['<', ')']).next().unwrap_or(leaf)
}

impl<'a> Opt<'a> {
    fn words(self) -> &'a [String] {
        &self.external.line.words()[self.start..]
    }

    fn names_pipeline(self) -> bool {
        arguments(self.words()).any(|argument| matches!(argument.name, Some("passes" | "p")))
    }

    /// Whether the legacy pass manager runs, whose passes are flags.
    pub(crate) fn is_legacy(self) -> bool {
        let mut arguments = arguments(self.words());
        let is_asked = arguments.any(|flag| {
            flag.name == Some("enable-new-pm") && matches!(flag.value, Some("0" | "false"))
        });
        !self.names_pipeline() && (is_asked || self.external.dialect().release() <= 12)
    }

    /// The passes that are flags of this `opt`, each with its description.
    pub(crate) fn pass_flags(self) -> &'a [(String, String)] {
        self.external.pass_flags.get_or_init(|| {
            let help = self
                .external
                .ask_opt(&["--help"], b"")
                .map(|finished| finished.stdout)
                .unwrap_or_default();
            let help = String::from_utf8_lossy(&help);
            let lines =
                help.lines().skip_while(|line| !line.contains("Optimizations available")).skip(1);
            let rows = lines.map_while(|line| line.strip_prefix("      --")?.split_once(" - "));
            rows.map(|(flag, description)| (flag.trim().to_owned(), description.trim().to_owned()))
                .collect()
        })
    }

    /// The pipeline that an argument asks for, as `-passes=` would spell it.
    fn pipeline_of(self, argument: &Argument<'_>) -> Option<String> {
        match (argument.name?, argument.value) {
            ("passes" | "p", value) => value.map(str::to_owned),
            (level @ ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz"), None) => {
                Some(format!("default<{level}>"))
            }
            (name, None) if !self.names_pipeline() && name != "S" => {
                self.pass_flags().iter().any(|row| row.0 == name).then(|| name.to_owned())
            }
            _ => None,
        }
    }

    /// The [`leaves`] of the pipeline as the command gives it, less the verifier.
    pub(crate) fn passes(self) -> Vec<String> {
        let pipelines = arguments(self.words()).filter_map(|argument| self.pipeline_of(&argument));
        pipelines.flat_map(|pipeline| leaves(&pipeline)).filter(|leaf| leaf != "verify").collect()
    }

    /// The pipeline with `default<O2>` and its kin spelled out, where this release can do that.
    pub(crate) fn expanded(self) -> Option<&'a str> {
        let ask = || {
            let finished =
                self.with_flags(&["-print-pipeline-passes"]).run_raw(super::TRIVIAL_MODULE).ok()?;
            let text = String::from_utf8(finished.stdout).ok()?;
            Some(text.lines().next().filter(|line| !line.starts_with(';'))?.to_owned())
        };
        self.external.expanded.get_or_init(ask).as_deref()
    }

    /// The pipeline as a text that names each pass, if there is one.
    pub(crate) fn spelled_out(self) -> Option<String> {
        let own: Vec<_> =
            arguments(self.words()).filter_map(|argument| self.pipeline_of(&argument)).collect();
        Some(own.join(","))
            .filter(|own| !own.contains("<O"))
            .or_else(|| self.expanded().map(str::to_owned))
    }

    pub(crate) fn with_flags(self, flags: &[impl AsRef<str>]) -> External {
        let mut words = self.external.line.words().to_vec();
        words.splice(self.start..self.start, flags.iter().map(|flag| flag.as_ref().to_owned()));
        self.external.with_words(words)
    }

    /// The same command with this pipeline in place of its own.
    pub(crate) fn with_passes(self, pipeline: &str) -> External {
        let mut words = self.external.line.words()[..self.start].to_vec();
        let mut passes = match self.is_legacy() {
            true => pipeline.split(',').map(|pass| format!("-{pass}")).collect(),
            false => vec![format!("-passes={pipeline}")],
        };
        for argument in arguments(self.words()) {
            match self.pipeline_of(&argument) {
                Some(_) => words.append(&mut passes),
                None => words.extend_from_slice(&self.words()[argument.words]),
            }
        }
        words.append(&mut passes);
        self.external.with_words(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_keep_their_parameters_and_memory_ssa() {
        let found = leaves("function<eager-inv>(a<x;y,z>,loop-mssa(licm<s>),loop(b)), default<O2>");
        assert_eq!(found, ["a<x;y,z>", "loop-mssa(licm<s>)", "b", "default<O2>"]);
        assert_eq!(
            found.iter().map(|leaf| leaf_name(leaf)).collect::<Vec<_>>(),
            ["a", "licm", "b", "default"]
        );
    }

    #[test]
    fn a_manager_goes_with_its_last_pass() {
        let pipeline = "a,function<e>(b<x,y>,loop(c)),cgscc(d)";
        assert_eq!(keeping(pipeline, &[0, 1, 2, 3]), pipeline);
        assert_eq!(keeping(pipeline, &[1]), "function<e>(b<x,y>)");
        assert_eq!(keeping(pipeline, &[2, 3]), "function<e>(loop(c)),cgscc(d)");
    }
}
