//! The features that `REQUIRES:` and its kin ask about, as far as `opt` tells them.

#[derive(Default)]
pub(super) struct Features(Vec<String>);

impl Features {
    /// From what `opt --version` prints, and the targets that it can be given.
    pub(super) fn new(version: &str, has_target: impl Fn(&str) -> bool) -> Self {
        const TARGETS: [(&str, &str); 14] = [
            ("x86", "x86_64"),
            ("aarch64", "aarch64"),
            ("arm", "arm"),
            ("riscv", "riscv64"),
            ("powerpc", "powerpc64"),
            ("systemz", "s390x"),
            ("amdgpu", "amdgcn"),
            ("nvptx", "nvptx64"),
            ("webassembly", "wasm32"),
            ("hexagon", "hexagon"),
            ("mips", "mips"),
            ("loongarch", "loongarch64"),
            ("bpf", "bpf"),
            ("sparc", "sparc"),
        ];
        let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
        let mut features =
            vec!["shell".to_owned(), "plugins".to_owned(), format!("system-{system}")];
        features.extend(version.contains("with assertions").then(|| "asserts".to_owned()));
        if let Some((_, rest)) = version.split_once("Default target: ") {
            features.extend([
                "default_triple".to_owned(),
                format!("target={}", rest.lines().next().unwrap_or("").trim()),
            ]);
        }
        let registered = TARGETS.iter().filter(|target| has_target(target.1));
        features.extend(registered.map(|target| format!("{}-registered-target", target.0)));
        Self(features)
    }

    /// The value of an expression of names, `!`, `&&`, `||` and parentheses. An unknown name is false.
    pub(super) fn hold(&self, expression: &str) -> bool {
        const DEEPEST: usize = 64;
        // The parentheses of a pattern are not the expression's.
        let mut in_pattern = false;
        let (mut depth, mut splits) = (0usize, [None, None]);
        let expression = expression.trim();
        for (at, pair) in expression.as_bytes().windows(2).enumerate() {
            match pair {
                b"{{" | b"}}" => in_pattern = pair == b"{{",
                _ if in_pattern => {}
                [b'(', _] => depth += 1,
                [b')', _] => depth = depth.saturating_sub(1),
                b"||" | b"&&" if depth == 0 => splits[usize::from(pair == b"&&")] = Some(at),
                _ => {}
            }
        }
        let sides = |at: usize| [&expression[..at], &expression[at + 2..]];
        match splits {
            _ if expression.matches(['(', '!', '&', '|']).count() > 4 * DEEPEST => false,
            [Some(at), _] => sides(at).iter().any(|side| self.hold(side)),
            [_, Some(at)] => sides(at).iter().all(|side| self.hold(side)),
            _ if let Some(rest) = expression.strip_prefix('!') => !self.hold(rest),
            _ if let Some(inner) =
                expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) =>
            {
                self.hold(inner)
            }
            _ => matches!(expression, "*" | "true") || self.has(expression),
        }
    }

    /// A name may have regular expressions between `{{` and `}}`.
    fn has(&self, name: &str) -> bool {
        let parts = name.split("{{").flat_map(|part| part.split("}}")).enumerate();
        let pattern: String = parts
            .map(
                |(index, part)| {
                    if index % 2 == 0 { regex_lite::escape(part) } else { format!("(?:{part})") }
                },
            )
            .collect();
        regex_lite::Regex::new(&format!("^{pattern}$"))
            .is_ok_and(|pattern| self.0.iter().any(|feature| pattern.is_match(feature)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_have_their_values() {
        let features =
            Features::new("Optimized build.\n  Default target: x86_64-pc-linux-gnu\n", |target| {
                target == "x86_64"
            });
        for (expression, value) in [
            ("asserts", false),
            ("x86-registered-target && !(asserts || arm-registered-target)", true),
            ("(asserts) || (default_triple)", true),
            ("target={{(i.86|x86_64).*}}", true),
            ("target={{.*}}-aix{{.*}}", false),
        ] {
            assert_eq!(features.hold(expression), value, "{expression}");
        }
    }
}
