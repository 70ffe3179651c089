//! Finds, in compiled code, the assignments that would keep state where no snapshot can see it.
//!
//! It reads bytecode because the compiler has already worked out which variable each name means.

/// An assignment to a variable that is not the function's own.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) variable: String,
    pub(crate) line: u32,
}

#[derive(Default)]
pub(super) struct Assignments {
    pub(super) to_globals: Vec<Assignment>,
    pub(super) to_top_level: Vec<Assignment>,
    /// With the line at which the function begins. These are state only if a module keeps that function.
    pub(super) by_closures: Vec<(u32, Assignment)>,
    /// Found on the way: whether the top level has a `return` with a value.
    pub(super) returns_a_value: bool,
}

const SET_GLOBAL: u8 = 8;
const SET_UPVALUE: u8 = 10;
const NEW_CLOSURE: u8 = 19;
const RETURN: u8 = 22;
const DUPLICATE_CLOSURE: u8 = 64;
const CAPTURE: u8 = 70;
const CAPTURES_AN_UPVALUE: u8 = 2;
/// The operations that are followed by a second word.
const LONG: [u8; 30] = [
    7, 8, 12, 15, 16, 20, 27, 28, 29, 30, 31, 32, 53, 55, 58, 60, 66, 74, 75, 77, 78, 79, 80, 83, 84, 85, 86,
    87, 88, 90,
];

/// `None` if the bytecode is of a version that this does not know.
pub(super) fn find(bytecode: &[u8]) -> Option<Assignments> {
    let functions = Reader { bytes: bytecode, strings: Vec::new() }.functions()?;
    let mut found = Assignments::default();
    // For each function, the upvalues that it or a function inside it assigns to. Inner ones come first.
    let mut assigned: Vec<Vec<(u8, Assignment)>> = Vec::new();
    for (number, function) in functions.iter().enumerate() {
        let is_top_level = number + 1 == functions.len();
        let (mut own, mut at) = (Vec::new(), 0);
        // The closure being made, and how many upvalues it has been given.
        let (mut inner, mut captured) = (0, 0);
        while let Some(word) = function.code.get(at) {
            let [operation, a, b, _] = word.to_le_bytes();
            let assignment =
                |variable: &str| Assignment { variable: variable.into(), line: function.lines[at] };
            match operation {
                SET_GLOBAL => {
                    let name = function.constants.get(*function.code.get(at + 1)? as usize)?.text;
                    found.to_globals.push(assignment(name));
                }
                SET_UPVALUE => own.push((b, assignment(function.upvalues.get(usize::from(b))?))),
                NEW_CLOSURE => (inner, captured) = (*function.inner.get((word >> 16) as usize)?, 0),
                DUPLICATE_CLOSURE => {
                    (inner, captured) = (function.constants.get((word >> 16) as usize)?.function, 0)
                }
                // `b` is one more than the number of values.
                RETURN => found.returns_a_value |= is_top_level && b != 1,
                CAPTURE => {
                    let first = assigned.get(inner)?.iter().find(|(upvalue, _)| *upvalue == captured);
                    match first.map(|(_, assignment)| assignment.clone()) {
                        Some(assignment) if a == CAPTURES_AN_UPVALUE => own.push((b, assignment)),
                        Some(assignment) if is_top_level => found.to_top_level.push(assignment),
                        _ => {}
                    }
                    captured += 1;
                }
                _ => {}
            }
            at += 1 + usize::from(LONG.contains(&operation));
        }
        found
            .by_closures
            .extend(own.first().map(|(_, assignment)| (function.first_line, assignment.clone())));
        assigned.push(own);
    }
    Some(found)
}

struct Function<'a> {
    code: Vec<u32>,
    lines: Vec<u32>,
    constants: Vec<Constant<'a>>,
    inner: Vec<usize>,
    upvalues: Vec<&'a str>,
    first_line: u32,
}

#[derive(Default)]
struct Constant<'a> {
    text: &'a str,
    function: usize,
}

/// Follows `loadsafe` in Luau's `lvmload.cpp`.
struct Reader<'a> {
    bytes: &'a [u8],
    strings: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn functions(mut self) -> Option<Vec<Function<'a>>> {
        let &[version @ 9..=11, 3] = self.take(2)? else { return None };
        self.strings = self.list(|this| Some(str::from_utf8(this.sized()?).unwrap_or_default()))?;
        while self.take(1)? != [0] {
            self.number()?;
        }
        self.list(|this| this.function(version))
    }

    fn function(&mut self, version: u8) -> Option<Function<'a>> {
        self.take(5)?;
        self.sized()?;
        let code = self.list(Self::word)?;
        let constants = self.list(Self::constant)?;
        let inner = self.list(Self::number)?;
        let first_line = self.number()? as u32;
        self.string()?;

        let &[1, gap] = self.take(2)? else { return None };
        let steps = self.take(code.len())?;
        let (mut lines, mut base, mut offset) = (Vec::new(), 0_u32, 0_u8);
        for run in steps.chunks(1 << gap) {
            base = base.wrapping_add(self.word()?);
            for step in run {
                offset = offset.wrapping_add(*step);
                lines.push(base.wrapping_add(offset.into()));
            }
        }

        let mut upvalues = Vec::new();
        if self.take(1)? != [0] {
            self.list(|local| local.string().and(local.number()).and(local.number()).and(local.take(1)))?;
            upvalues = self.list(Self::string)?;
        }
        if version >= 11 {
            self.list(|feedback| feedback.take(1).and(feedback.number()))?;
        }
        Some(Function { code, lines, constants, inner, upvalues, first_line })
    }

    fn constant(&mut self) -> Option<Constant<'a>> {
        let mut constant = Constant::default();
        match self.take(1)?[0] {
            0 => {}
            1 => _ = self.take(1)?,
            2 => _ = self.take(8)?,
            3 => constant.text = self.string()?,
            4 => _ = self.take(4)?,
            5 => _ = self.list(Self::number)?,
            6 => constant.function = self.number()?,
            7 => _ = self.take(16)?,
            8 => _ = self.list(|entry| entry.number().and(entry.word()))?,
            _ => return None,
        }
        Some(constant)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn string(&mut self) -> Option<&'a str> {
        self.number()?.checked_sub(1).map_or(Some(""), |index| self.strings.get(index).copied())
    }

    fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    fn word(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    fn number(&mut self) -> Option<usize> {
        let length = self.bytes.iter().position(|&byte| byte < 0x80)? + 1;
        Some(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 7 | usize::from(byte & 0x7f)))
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.bytes.split_off(..count)
    }
}
