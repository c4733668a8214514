//! Command lines for people to copy.

/// The words as one line that a POSIX shell splits into them again.
///
/// `shlex::try_join` would also quote every word with `=` or `,`, which most flags are.
pub fn quote<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let plain = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,./:@%".contains(&byte))
    };
    let quoted = words.into_iter().map(|word| match word.as_ref() {
        word if plain(word) => word.to_owned(),
        word => format!("'{}'", word.replace('\'', r"'\''")),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A path that no command takes for a flag.
pub(crate) fn path_word(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}
