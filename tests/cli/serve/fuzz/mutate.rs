//! Random changes to a module's text, to JSON, and to a line's bytes.

use arbitrary::Unstructured;
use serde_json::{Value, json};

/// Around the limits of the types that hold counts, sizes and widths.
pub const NUMBERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "7",
    "64",
    "65",
    "128",
    "129",
    "255",
    "256",
    "65535",
    "65536",
    "65537",
    "8388608",
    "2147483647",
    "2147483648",
    "-2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "18446744073709551616",
];

const TYPES: &[&str] = &[
    "i1",
    "i7",
    "i64",
    "i128",
    "i129",
    "i65536",
    "i8388608",
    "half",
    "bfloat",
    "x86_fp80",
    "fp128",
    "ppc_fp128",
    "ptr",
    "ptr addrspace(1)",
    "void",
    "token",
    "{}",
    "{ i8, ptr }",
    "[0 x i8]",
    "[4294967296 x i64]",
    "[18446744073709551615 x {}]",
    "<2 x i1>",
    "<3 x ptr>",
    "<65536 x i8>",
    "<vscale x 2 x i32>",
];

pub struct Rng<'a>(Unstructured<'a>);

impl<'a> Rng<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.arbitrary::<u32>().unwrap() as usize % end
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'b, T>(&mut self, items: &'b [T]) -> &'b T {
        &items[self.below(items.len())]
    }

    pub fn number(&mut self) -> Value {
        self.pick(NUMBERS).parse().unwrap()
    }

    /// The module as it is, a valid mutant of it, or its text with some words changed.
    pub fn mutant(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        if self.one_in(2)
            && let Ok(mut module) = ir::read(text.as_bytes())
            && ir::verify(&module).is_ok()
        {
            generator::mutate(&mut module, &mut self.0);
            text = ir::print(&module);
        }
        (0..*self.pick(&[0, 0, 0, 1, 1, 2])).fold(text, |text, _| self.mutate_text(&text))
    }

    pub fn mutate_text(&mut self, text: &str) -> String {
        let ends_word = |c: char| !c.is_alphanumeric() && !"%@!._-".contains(c);
        let pieces: Vec<_> = text.split_inclusive(ends_word).collect();
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        if text.is_empty() {
            return String::new();
        }
        let word = |piece: &str| piece.trim_end_matches(ends_word).to_owned();
        let (at, line) = (self.below(pieces.len()), self.below(lines.len()));
        // The first word from a random place on that is of the wanted sort.
        let find = |is_wanted: &dyn Fn(&str) -> bool| {
            (at..pieces.len()).chain(0..at).find(|&at| is_wanted(&word(pieces[at]))).unwrap_or(at)
        };
        let (at, new, everywhere) = match self.below(12) {
            0..=3 => {
                (find(&|word| word.parse::<i128>().is_ok()), *self.pick(NUMBERS), self.one_in(4))
            }
            4..=6 => (find(&is_type), *self.pick(TYPES), true),
            7 => (find(&|word| word.starts_with('%')), *self.pick(&["undef", "poison"]), false),
            8 => (at, self.pick(&pieces).trim_end_matches(ends_word), false),
            9 => return pieces[..at].concat(),
            10 => {
                lines.remove(line);
                return lines.concat();
            }
            _ => {
                let copy = *self.pick(&lines);
                lines.insert(line, copy);
                return lines.concat();
            }
        };
        let old = word(pieces[at]);
        let replace =
            |(index, piece): (usize, &str)| match index == at || everywhere && word(piece) == old {
                true => piece.replacen(&old, new, 1),
                false => piece.to_owned(),
            };
        pieces.iter().copied().enumerate().map(replace).collect()
    }

    /// A value of an input, which need not fit its type.
    pub fn scalar(&mut self) -> Value {
        let sort = match self.below(4) {
            0 => (*self.pick(&["half", "bfloat", "float", "double", "x86_fp80", "fp128"])).into(),
            1 => json!({ "ptr": self.pick(&[1, 32, 64, 64, 64, 129, 1 << 23]) }),
            _ => json!({ "int": self.pick(&[1, 8, 32, 32, 64, 65, 128, 129, 1 << 23]) }),
        };
        let offset = *self.pick(&[0, 1, -1, 1 << 32, i64::MAX, i64::MIN]);
        let index = *self.pick(&[0, 0, 1, 2, 1000, u32::MAX]);
        let value = match self.below(7) {
            0 => (*self.pick(&["undef", "poison"])).into(),
            1 => json!({ "buffer": [index, offset] }),
            2 => json!({ "global": [self.pick(&["g", "f", "", "\\"]), offset] }),
            3 => json!({ "callback": index }),
            _ => json!({ "bits": format!("{:#x}", u128::MAX >> self.below(128)) }),
        };
        json!({ "type": sort, "value": value })
    }

    pub fn odd_json(&mut self) -> Value {
        let values =
            json!([null, true, 0.5, -0.0, "", "\n\0\u{2028}é", [], [[]], [null], {}, { "": {} }]);
        if self.one_in(3) { self.number() } else { self.pick(values.as_array().unwrap()).clone() }
    }

    /// Changes one place, and more often than not keeps its type.
    pub fn mutate_json(&mut self, value: &mut Value) {
        let descends = !self.one_in(8);
        match value {
            Value::Object(fields) if fields.contains_key("type") && self.one_in(2) => {
                let part = *self.pick(&["type", "value"]);
                fields.insert(part.into(), self.scalar()[part].take());
            }
            Value::Object(fields) if !fields.is_empty() => {
                let name = fields.keys().nth(self.below(fields.len())).unwrap().clone();
                match descends {
                    true => self.mutate_json(&mut fields[&name]),
                    false if self.one_in(4) => *value = self.odd_json(),
                    false => _ = fields.remove(&name),
                }
            }
            Value::Array(items) if !items.is_empty() => {
                let at = self.below(items.len());
                match descends {
                    true => self.mutate_json(&mut items[at]),
                    false if self.one_in(2) => _ = items.remove(at),
                    false => items.extend(vec![items[at].clone(); *self.pick(&[1, 2, 100])]),
                }
            }
            Value::Array(items) if descends => items.push(self.scalar()),
            Value::Number(_) if descends => *value = self.number(),
            Value::Bool(flag) if descends => *flag = !*flag,
            Value::String(text) if descends && text.starts_with("0x") => {
                *text = format!("{:#x}", u128::MAX >> self.below(128));
            }
            Value::String(text) if self.one_in(2) => *text = self.mutate_text(text),
            _ => *value = self.odd_json(),
        }
    }

    /// Leaves one line that is not blank. The bytes that it adds cannot raise a budget.
    pub fn damage(&mut self, line: &mut Vec<u8>) {
        let at = 1 + self.below(line.len() - 1);
        match self.one_in(3) {
            true => line.truncate(at),
            false => line.insert(at, *self.pick(b"\0\r\"\\{}[],:\xff\xc3")),
        }
    }
}

fn is_type(word: &str) -> bool {
    ["ptr", "float", "double"].contains(&word)
        || word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok())
}
