//! Edits IR text by lines and words, with no regard for validity.
//!
//! Changed bytes rarely get past the reader. A word in place of one of its own sort often does, and
//! then it is up to the verifier.

use std::ops::Range;
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Linkage, Ordering, RmwOp};

const TYPES: &str = "i1|i8|i16|i32|i64|i128|i7|i129|half|bfloat|float|double|x86_fp80|fp128|\
    ppc_fp128|ptr|ptr addrspace(1)|void|label|token|metadata|x86_amx|target(\"t\")|{}|{ i32, i1 }|\
    <{ i8, ptr }>|[0 x i8]|[2 x float]|[4294967296 x i64]|<1 x i1>|<2 x i32>|<2 x ptr>|\
    <4 x double>|<vscale x 2 x i32>|{ <vscale x 1 x i8> }";

const CONSTANTS: &str = "0|1|2|3|-1|7|64|255|65536|2147483648|4294967296|9223372036854775807|\
    -9223372036854775808|0.0|-1.5|0x7FF8000000000000|true|false|null|none|undef|poison|\
    zeroinitializer|splat (i32 1)|inttoptr (i64 1 to ptr)";

const VALUE_ATTRIBUTES: &str = "noundef|nonnull|noalias|returned|zeroext|signext|inreg|nest|immarg|\
    readnone|readonly|writeonly|writable|swifterror|swiftself|swiftasync|dead_on_unwind|\
    dead_on_return|allocalign|allocptr|align 4|dereferenceable(8)|dereferenceable_or_null(1)|\
    byval(i32)|byval({})|byref(i8)|sret(i64)|inalloca(i32)|preallocated(i32)|elementtype(i8)|\
    captures(none)|initializes((0, 4))|range(i32 1, 0)|range(i64 0, 0)|nofpclass(nan)";

const FUNCTION_ATTRIBUTES: &str = "nounwind|noreturn|willreturn|mustprogress|norecurse|noinline|\
    alwaysinline|optnone|optsize|minsize|naked|builtin|nobuiltin|speculatable|strictfp|convergent|\
    noduplicate|returns_twice|jumptable|null_pointer_is_valid|memory(none)|memory(argmem: read)|\
    allocsize(0)|allockind(\"free\")|vscale_range(1,2)";

const FLAGS: &str = "nuw|nsw|exact|disjoint|nneg|samesign|inbounds|nusw|fast|nnan|ninf|nsz|\
    volatile|atomic|weak";

const CONVENTIONS: &str = "ccc|fastcc|coldcc|tailcc|swifttailcc";

const TAILS: &str = "tail|musttail|notail";

const SYMBOL_WORDS: &str = "dso_local|hidden|protected|dllimport|dllexport|thread_local|\
    unnamed_addr|local_unnamed_addr|externally_initialized|addrspace(1)";

const ATTACHMENTS: &str = "!prof|!range|!nonnull|!noundef|!align|!dereferenceable|!llvm.loop|\
    !callees|!fpmath|!invariant.load";

const NODES: &str = "!{}|!{i64 8}|!{i32 0, i32 2}|!{i32 4, i32 8, i32 0, i32 6}|!{null}|\
    !{!\"branch_weights\", i32 1}|!{!\"branch_weights\", i32 0, i32 -1}|\
    !{!\"VP\", i32 1, i64 2000, i64 8, i64 3000}|!{!\"function_entry_count\", i64 2000}";

/// Words that can stand in each other's place.
static SORTS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    macro_rules! keywords {
        ($($sort:ty),*) => { [$(<$sort>::ALL.iter().map(|word| word.keyword()).collect()),*] };
    }
    let listed = [
        TYPES,
        CONSTANTS,
        VALUE_ATTRIBUTES,
        FUNCTION_ATTRIBUTES,
        FLAGS,
        CONVENTIONS,
        TAILS,
        SYMBOL_WORDS,
        ATTACHMENTS,
        "global|constant",
        "alias|ifunc",
        "fneg|freeze|ret|resume",
    ];
    let known = keywords![BinaryOp, CastOp, IntPredicate, FloatPredicate, Linkage, Ordering, RmwOp];
    listed.map(|words| words.split('|').collect()).into_iter().chain(known).collect()
});

/// The text after one edit, and without the lines that hold only a comment.
pub(super) fn damage(text: &str, u: &mut Unstructured) -> Result<String> {
    let is_code = |line: &&str| !matches!(line.trim_start().bytes().next(), None | Some(b';'));
    let mut lines: Vec<String> = text.lines().filter(is_code).map(str::to_owned).collect();
    let at = u.choose_index(lines.len())?;
    // Neighbours are likely to be in one function, and so to know the same names.
    let near = u.int_in_range(at.saturating_sub(6)..=(at + 6).min(lines.len() - 1))?;
    match u.int_in_range(0..=15)? {
        0 => lines.swap(at, near),
        1 => _ = lines.remove(at),
        2 => lines.insert(near, without_result(&lines[at]).to_owned()),
        3 => lines[at] = spliced(&lines[at], u.choose(&lines)?, u)?,
        4 => lines[at] += &format!(", {} {}", one_of(ATTACHMENTS, u)?, one_of(NODES, u)?),
        5 => {
            let word = u.choose(&words(&lines[at]))?.clone();
            lines[at].replace_range(word, "");
        }
        6..=8 => {
            let word = u.choose(&words(&lines[at]))?.clone();
            lines[at] = extended(&lines[at], word, u)?;
        }
        edit => {
            let word = u.choose(&words(&lines[at]))?.clone();
            let old = lines[at][word.clone()].to_owned();
            let donor = if old.starts_with('%') { &lines[near] } else { text };
            let new = substitute(&old, donor, u)?.to_owned();
            // A type is written beside every use of a value, and the reader compares them.
            match edit {
                9 | 10 => lines.iter_mut().for_each(|line| replace_word(line, &old, &new)),
                11 => replace_word(&mut lines[at], &old, &new),
                _ => lines[at].replace_range(word, &new),
            }
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn one_of(words: &'static str, u: &mut Unstructured) -> Result<&'static str> {
    u.choose(&words.split('|').collect::<Vec<_>>()).copied()
}

/// Where the names, numbers and keywords are.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"%@!#$._+-".contains(&byte);
    let mut end = 0;
    let runs = text.as_bytes().chunk_by(|&left, &right| is_in_word(left) == is_in_word(right));
    runs.filter_map(|run| {
        end += run.len();
        is_in_word(run[0]).then_some(end - run.len()..end)
    })
    .collect()
}

fn replace_word(line: &mut String, old: &str, new: &str) {
    for word in words(line).into_iter().rev() {
        if line[word.clone()] == *old {
            line.replace_range(word, new);
        }
    }
}

/// An instruction that can be repeated, since it defines no name.
fn without_result(line: &str) -> &str {
    line.split_once(" = ").filter(|_| line.starts_with(' ')).map_or(line, |(_, rest)| rest)
}

/// The head of one line, and the tail of another from the same punctuation on.
fn spliced(head: &str, tail: &str, u: &mut Unstructured) -> Result<String> {
    let joint = *u.choose(&['=', ',', '(', ')'])?;
    let (end, start) = (head.find(joint).unwrap_or(0), tail.find(joint).unwrap_or(0));
    Ok([&head[..end], &tail[start..]].concat())
}

/// The line with an attribute or a keyword of a sort that may stand beside the word.
fn extended(line: &str, word: Range<usize>, u: &mut Unstructured) -> Result<String> {
    let (place, sort) = match &line[word.clone()] {
        "call" if u.arbitrary()? => (word.start, TAILS),
        "call" | "invoke" | "define" | "declare" => {
            (word.end, *u.choose(&[CONVENTIONS, VALUE_ATTRIBUTES, SYMBOL_WORDS])?)
        }
        "global" | "constant" | "alias" => (word.start, SYMBOL_WORDS),
        name => match line.rfind(')') {
            Some(close) if name.starts_with('@') => (close + 1, FUNCTION_ATTRIBUTES),
            Some(_) => (word.end, VALUE_ATTRIBUTES),
            None => (word.end, FLAGS),
        },
    };
    Ok([&line[..place], one_of(sort, u)?, &line[place..]].join(" "))
}

/// Another word of the same sort. Names come from `donor`.
fn substitute<'a>(word: &str, donor: &'a str, u: &mut Unstructured) -> Result<&'a str> {
    if let Some(sort) = SORTS.iter().find(|sort| sort.contains(&word)) {
        return u.choose(sort).copied();
    }
    let is_number = word.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    if is_number || word.starts_with(['%', '@']) && u.ratio(1, 4)? {
        return one_of(CONSTANTS, u);
    }
    let others = words(donor).into_iter().map(|other| &donor[other]);
    u.choose(&others.filter(|other| other[..1] == word[..1]).collect::<Vec<_>>()).copied()
}
