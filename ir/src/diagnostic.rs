//! Errors that know their place in the IR.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bstr::ByteSlice;

use crate::Pos;

/// Why a module cannot be read, is not valid, or cannot be written for a release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    help: Option<String>,
    /// Offsets into the decoded text. An empty range stands for the rest of its line.
    span: Option<Range<usize>>,
    line_column: Option<(usize, usize)>,
    /// The offending global or instruction as printed, for modules that come from no text.
    subject: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    #[must_use]
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[must_use]
    pub(crate) fn with_span(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    #[must_use]
    pub(crate) fn with_subject(mut self, subject: String, pos: Pos) -> Self {
        self.0.subject = Some(subject);
        self.0.span = pos.offset().map(|offset| offset..offset);
        self
    }

    /// Works out the line and column, so that they are known once the text is gone.
    #[must_use]
    pub(crate) fn located_in(mut self, text: &[u8]) -> Self {
        self.0.line_column = self.place(text);
        self
    }

    /// What is wrong, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and the column in the decoded `text`, each counted from 1.
    pub fn place(&self, text: &[u8]) -> Option<(usize, usize)> {
        let offset = self.0.span.as_ref()?.start;
        let (number, start) = line_of(text.get(..offset)?, offset);
        Some((number, text[start..offset].chars().count() + 1))
    }

    /// What to do about it, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The error with its file, line, column and the offending text. `text` is the input that the
    /// module was read from, decoded or not; for a module that was not read, pass an empty one.
    pub fn render(&self, name: &str, text: impl AsRef<[u8]>, colour: bool) -> String {
        let Details { message, help, span, subject, .. } = &*self.0;
        let text = crate::read::clean(text.as_ref());
        let span = span.clone().filter(|span| span.start <= text.len() && !text.is_empty());
        let mut group = match span {
            Some(span) => {
                let (number, line, marked) = excerpt(&text, span);
                let snippet = Snippet::source(line).line_start(number).path(name);
                Level::ERROR
                    .primary_title(message)
                    .element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            }
            None => {
                let separator = if name.is_empty() { "" } else { ": " };
                Group::with_title(Level::ERROR.primary_title(format!("{name}{separator}{message}")))
                    .elements(subject.iter().map(|subject| Level::NOTE.message(subject)))
            }
        };
        if let Some(help) = help {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The number of the line that holds `offset`, and where it starts.
fn line_of(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    (
        memchr::memchr_iter(b'\n', before).count() + 1,
        before.rfind_byte(b'\n').map_or(0, |end| end + 1),
    )
}

/// The line on which a span starts: its number, its text, and the span within that text.
fn excerpt(text: &[u8], span: Range<usize>) -> (usize, String, Range<usize>) {
    const LONGEST_TAIL: usize = 160;
    let (number, start) = line_of(text, span.start);
    let rest = text[span.start..].lines().next().unwrap_or_default();
    let rest = rest[..rest.len().min(LONGEST_TAIL)].trim_ascii_end();
    let (marked, after) =
        rest.split_at(if span.is_empty() { rest.len() } else { span.len().min(rest.len()) });
    let [before, marked, after] =
        [&text[start..span.start], marked, after].map(|part| part.to_str_lossy());
    (number, format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
}

/// Text from the input, cut to a length that suits a message.
pub(crate) fn shortened(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 100;
    let mut chars = text.as_ref().chars().map(|c| if c.is_control() { ' ' } else { c });
    let head: String = chars.by_ref().take(LONGEST).collect();
    if chars.next().is_some() { head + "..." } else { head }
}

/// One line, without the excerpt.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.0.line_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.0.message)?;
        if let Some(subject) = &self.0.subject {
            write!(f, " ({subject})")?;
        }
        self.0.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}
