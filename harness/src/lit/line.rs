//! Takes a `RUN:` command apart as a shell would, without running one.

/// One program of a pipe.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Stage {
    pub(super) words: Vec<String>,
    /// The files of `<` and `>`.
    pub(super) input: Option<String>,
    pub(super) output: Option<String>,
    /// Whether its standard input is the output of the stage before it.
    pub(super) is_piped: bool,
}

/// `None` if a quote is not closed.
pub(super) fn stages(text: &str) -> Option<Vec<Stage>> {
    const OPERATORS: [&str; 17] = [
        "2>&1", "1>&2", ">&2", "2>>", "2>", "1>", "&>", ">>", "&&", "||", "|&", "|", ";", "<", ">",
        "(", ")",
    ];
    let (mut stages, mut redirect) = (vec![Stage::default()], None);
    let mut rest = text.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        if let Some(&operator) = OPERATORS.iter().find(|&operator| rest.starts_with(operator)) {
            match operator {
                "|" | "|&" | "&&" | "||" | ";" => stages
                    .push(Stage { is_piped: matches!(operator, "|" | "|&"), ..Stage::default() }),
                "2>&1" | "1>&2" | ">&2" | "(" | ")" => {}
                _ => redirect = Some(operator),
            }
            rest = rest[operator.len()..].trim_start();
            continue;
        }
        let (word, after) = rest.split_at(word_length(rest)?);
        // A pipeline of passes closes its own parentheses, and any other ends a subshell.
        let word = word
            .strip_suffix(')')
            .filter(|word| word.matches('(').count() == word.matches(')').count())
            .unwrap_or(word);
        let (word, stage) = (shlex::split(word)?.concat(), stages.last_mut()?);
        match redirect.take() {
            None => stage.words.push(word),
            Some("<") => stage.input = Some(word),
            Some(">" | "1>" | "&>") => stage.output = Some(word),
            Some(_) => {}
        }
        rest = after.trim_start();
    }
    Some(stages)
}

/// Up to the first space or operator that is not quoted; at least one character.
fn word_length(text: &str) -> Option<usize> {
    let (mut quote, mut letters) = (None, text.char_indices());
    while let Some((at, letter)) = letters.next() {
        match (quote, letter) {
            (None | Some('"'), '\\') => _ = letters.next(),
            (None, '\'' | '"') => quote = Some(letter),
            (None, _) if at > 0 && (letter.is_whitespace() || "|&;<>".contains(letter)) => {
                return Some(at);
            }
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    quote.is_none().then_some(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_count_only_outside_quotes() {
        let found = stages(r#"opt<%s -passes='a<b;c>' 2>&1|opt -x="p | q" >%t && rm x"#).unwrap();
        let words: Vec<_> = found.iter().map(|stage| stage.words.join("/")).collect();
        assert_eq!(words, ["opt/-passes=a<b;c>", "opt/-x=p | q", "rm/x"]);
        assert_eq!(
            (found[0].input.as_deref(), found[1].output.as_deref()),
            (Some("%s"), Some("%t"))
        );
        assert_eq!(
            found.iter().map(|stage| stage.is_piped).collect::<Vec<_>>(),
            [false, true, false]
        );
        assert_eq!(stages("opt '"), None);
        let found = stages("(opt -passes=loop(a) 1> %t %s) | cat # -b").unwrap();
        assert_eq!(
            (found[0].words.join("/"), found[1].words.len()),
            ("opt/-passes=loop(a)/%s".into(), 1)
        );
    }
}
