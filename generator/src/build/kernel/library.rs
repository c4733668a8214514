//! Calls of the C library's functions that optimizers simplify.

use ir::{BinaryOp, ConstId, Inst, IntPredicate, Linkage, Op, TypeId, Value};
use smallvec::SmallVec;

use super::Kernel;
use crate::build::value::Ty;

/// Each row has a result and parameters, and the functions of that type. The letters are:
///
/// | | |
/// |---|---|
/// | `s`, `d` | a string to read; one to write or to add to |
/// | `n` | a length that every buffer has |
/// | `c`, `i`, `l` | a character; any `int`; any `long` |
/// | `x` | a float, which also gives the name its suffix |
/// | `%` | a format, and what it takes |
/// | `0`, `b` | a null pointer; the base of a number |
/// | `p`, `o`, `z` | a pointer; an order, of which only the sign counts; a result that is zero or not |
const FUNCTIONS: &[(&str, &str)] = &[
    ("ls", "strlen atol"),
    ("lsn", "strnlen"),
    ("lss", "strspn strcspn"),
    ("oss", "strcmp"),
    ("ossn", "strncmp memcmp"),
    ("zssn", "bcmp"),
    ("psc", "strchr strrchr"),
    ("pscn", "memchr memrchr"),
    ("pss", "strstr strpbrk"),
    ("pds", "strcpy stpcpy strcat"),
    ("pdsn", "strncpy stpncpy strncat mempcpy"),
    ("pdscn", "memccpy"),
    ("is", "atoi"),
    ("ls0b", "strtol strtoul"),
    ("ii", "abs ffs toascii"),
    ("zc", "isdigit isascii"),
    ("ll", "labs"),
    ("i%", "printf"),
    ("id%", "sprintf"),
    ("idn%", "snprintf"),
    ("xx", "sqrt fabs floor ceil rint nearbyint round exp exp2 log cos sin"),
    ("xxx", "pow pow pow fmod fmin fmax copysign"),
    ("xxi", "ldexp"),
];

const STRINGS: &[&str] = &[
    "", "a", "b", "ab", "ba", "abc", "aab", "abab", "ab\0c", "\0a", "12", "-7", " +0x1f",
    "a\u{e9}", "\n",
];

/// Formats, each with the letters of what it takes.
const FORMATS: &[(&str, &str)] = &[
    ("", ""),
    ("a", ""),
    ("ab\n", ""),
    ("%%", ""),
    ("%s", "s"),
    ("%s\n", "s"),
    ("%c", "c"),
    ("%d", "i"),
    ("a%sb", "s"),
];

/// The size of a buffer that is written.
const ROOM: u64 = 40;

pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|row| row.1.split(' '))
}

impl Kernel<'_, '_> {
    pub(super) fn library_call(&mut self) -> Option<()> {
        let config = self.g.config;
        let favoured: SmallVec<[_; 4]> =
            function_names().filter(|name| config.aim.favours(name)).collect();
        let name = if !favoured.is_empty() && self.chance(70) {
            self.pick(&favoured)
        } else {
            let index = self.g.rng.index(function_names().count());
            function_names().nth(index)?
        };
        let letters = FUNCTIONS.iter().find(|row| row.1.split(' ').any(|known| known == name))?.0;
        let (result, params) = letters.split_at(1);
        let float = if self.style.float == TypeId::FLOAT { TypeId::FLOAT } else { TypeId::DOUBLE };
        let (mut args, mut shortest) = (SmallVec::new(), ROOM);
        self.arguments(params, float, &mut args, &mut shortest);
        if result == "x" {
            let (suffix, ty) = if float == TypeId::FLOAT {
                ("f", Ty::Float(ir::FloatKind::Float))
            } else {
                ("", Ty::DOUBLE)
            };
            let (value, _) = self.g.call_libm(&[name, suffix].concat(), ty, &args);
            self.owe(value.into());
            return Some(());
        }
        let ty = match result {
            "p" => TypeId::PTR,
            "l" => self.index_type(),
            _ => TypeId::I32,
        };
        let fixed: SmallVec<[_; 4]> =
            args[..params.len()].iter().map(|&arg| self.type_of(arg)).collect();
        let callee = self.g.declare(name, ty, &fixed, params.ends_with('%'));
        let value = self.g.call_declared(callee, &args).into();
        self.g.perhaps_no_builtin();
        if params.contains(['d', '%']) && self.chance(50) {
            return Some(());
        }
        let predicates = [IntPredicate::Eq, IntPredicate::Ne, IntPredicate::Slt, IntPredicate::Sgt];
        let predicate = self.pick(&predicates[..if result == "o" { 4 } else { 2 }]);
        let is_tested = matches!(result, "o" | "z") || self.chance(35);
        let zero = self.g.module.ctx.zero(ty).into();
        let value = if is_tested {
            self.push(Inst::new(Op::ICmp(predicate), TypeId::I1, [value, zero]))
        } else {
            value
        };
        self.owe(value);
        Some(())
    }

    /// `shortest` is the size of the smallest buffer among the arguments so far.
    fn arguments(
        &mut self,
        letters: &str,
        float: TypeId,
        args: &mut SmallVec<[Value; 5]>,
        shortest: &mut u64,
    ) {
        for letter in letters.chars() {
            let constant = self.chance(60);
            let number =
                |this: &mut Self, ty| if constant { this.constant(ty) } else { this.shrub(ty, 1) };
            let arg = match letter {
                's' => {
                    let (string, size) = self.string();
                    *shortest = size.min(*shortest);
                    string
                }
                'd' => self.variable_string(),
                'n' if constant => {
                    let length = self.g.rng.between(0, (*shortest).min(6));
                    self.int(self.index_type(), length)
                }
                'n' => {
                    let input = self.leaf(self.index_type());
                    self.plain(BinaryOp::And, input, (*shortest).min(7))
                }
                'c' if constant => {
                    let character = self.pick(&[0, 97, 97, 98, 99, 49, 0xc3, 256 + 97, u64::MAX]);
                    self.int(TypeId::I32, character)
                }
                'c' | 'i' => number(self, TypeId::I32),
                'l' => number(self, self.index_type()),
                'x' if args.is_empty() && self.chance(60) => self.shrub(float, 1),
                'x' => number(self, float),
                'b' => {
                    let base = self.pick(&[0, 10, 16, 2]);
                    self.int(TypeId::I32, base)
                }
                '%' => {
                    let (format, takes) = self.pick(FORMATS);
                    args.push(self.literal(format).0);
                    return self.arguments(takes, float, args, shortest);
                }
                _ => ConstId::NULL.into(),
            };
            args.push(arg);
        }
    }

    fn literal(&mut self, text: &str) -> (Value, u64) {
        let init = self.g.module.ctx.bytes(&[text.as_bytes(), b"\0"].concat());
        (self.add_global(init, Linkage::Private, true).into(), text.len() as u64 + 1)
    }

    /// A visible array of which the world decides the first few characters.
    fn variable_string(&mut self) -> Value {
        let init = self.g.module.ctx.bytes(&[&b"abab"[..], &[0; ROOM as usize - 4]].concat());
        let (base, length) =
            (self.add_global(init, Linkage::External, false), self.g.rng.between(0, 5));
        let (end, zero) = (self.g.offset_constant(base, length), self.int(TypeId::I8, 0));
        self.g.builder().store(zero, end.into(), 1);
        base.into()
    }

    /// A string to read, and how many bytes it has at least.
    fn string(&mut self) -> (Value, u64) {
        let (roll, text) = (self.g.rng.below(10), self.pick(STRINGS));
        if roll < 3 {
            return (self.variable_string(), ROOM);
        }
        let (literal, size) = self.literal(text);
        match roll {
            3 => {
                let text = self.pick(STRINGS);
                let ((other, other_size), condition) = (self.literal(text), self.leaf(TypeId::I1));
                (self.select(condition, literal, other), size.min(other_size))
            }
            4 if size > 1 => {
                let (input, flags) = (self.leaf(self.index_type()), self.g.gep_flags());
                let skip = self.plain(BinaryOp::And, input, 1);
                (self.g.builder().gep(TypeId::I8, flags, literal, &[skip]), size - 1)
            }
            _ => (literal, size),
        }
    }
}
