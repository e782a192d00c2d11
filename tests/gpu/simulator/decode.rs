//! Turns the text of one instruction into an [`Instruction`].

use std::ops::Range;

use crate::arithmetic::{self, Formula, formula};
use crate::convert;
use crate::link::{Linker, Symbol};
use crate::memory::Space;
use crate::parse::bytes_of;
use crate::program::{Access, CARRY, Call, Instruction, Op, Register, SINK};
use crate::tokens::{Cursor, Result};
use crate::warp::Exchange;

/// An operation, its outputs and its inputs.
type Decoded = (Op, Vec<Register>, Vec<Register>);

/// Modifiers that change nothing when one thread runs at a time.
const ORDERINGS: [&str; 10] =
    ["volatile", "nc", "weak", "relaxed", "acquire", "release", "acq_rel", "cta", "gpu", "sys"];

enum Operand {
    One(Register),
    /// `{a, b}`, or the `a|b` of a shuffle.
    Many(Vec<Register>),
    /// `[base+offset]`
    Address(Register, Register),
}

impl Operand {
    fn registers(&self) -> Option<Vec<Register>> {
        match self {
            Self::One(register) => Some(vec![*register]),
            Self::Many(registers) => Some(registers.clone()),
            Self::Address(..) => None,
        }
    }
}

/// Exactly `count` plain operands.
fn plain(operands: &[Operand], count: usize) -> Option<Vec<Register>> {
    let one = |operand: &Operand| if let Operand::One(it) = *operand { Some(it) } else { None };
    if operands.len() == count { operands.iter().map(one).collect() } else { None }
}

impl<'a> Linker<'a> {
    pub fn emit(
        &mut self,
        op: Op,
        guard: Option<(Register, bool)>,
        outputs: &[Register],
        inputs: &[Register],
        line: u32,
    ) {
        let zero = self.constant(0);
        let pad = |given: &[_], rest| std::array::from_fn(|at| *given.get(at).unwrap_or(&rest));
        let (outputs, inputs) = (pad(outputs, SINK), pad(inputs, zero));
        self.program.code.push(Instruction { op, guard, outputs, inputs, line });
    }

    pub fn instruction(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let mut guard = None;
        if cursor.accept("@") {
            let negated = cursor.accept("!");
            guard = Some((self.value(cursor)?, !negated));
        }
        let (name, line) = (cursor.take()?, cursor.line);
        let (op, outputs, inputs) = match name.strip_suffix(".uni").unwrap_or(name) {
            "call" => (self.call(cursor)?, vec![], vec![]),
            "bra" => (Op::Branch, vec![], vec![self.label(cursor)?]),
            "brx.idx" => {
                let index = self.value(cursor)?;
                cursor.expect(",")?;
                let Symbol::Table(table) = self.symbol(cursor)? else {
                    return cursor.refuse("expected a table of labels");
                };
                (Op::Switch(table), vec![], vec![index])
            }
            name => {
                let mut operands = Vec::new();
                while cursor.peek() != ";" && (operands.is_empty() || cursor.accept(",")) {
                    operands.push(self.operand(cursor)?);
                }
                match self.decode(&name.split('.').collect::<Vec<_>>(), &operands) {
                    Some(decoded) => decoded,
                    None if arithmetic::is_inexact(name) => {
                        return cursor.refuse("the result may differ from a CPU's");
                    }
                    None => return cursor.refuse("unknown instruction, or wrong operands"),
                }
            }
        };
        self.emit(op, guard, &outputs, &inputs, line);
        cursor.expect(";")
    }

    /// A register, a number or the address of a variable.
    fn value(&mut self, cursor: &mut Cursor<'a>) -> Result<Register> {
        if cursor.peek().starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            return Ok(self.constant(cursor.number()?));
        }
        match self.symbol(cursor)? {
            Symbol::Register(register) => Ok(register),
            Symbol::Constant(value) | Symbol::Local(value, _) => {
                Ok(self.constant(value.wrapping_add(cursor.offset()?)))
            }
            _ => cursor.refuse("a label is no value"),
        }
    }

    fn operand(&mut self, cursor: &mut Cursor<'a>) -> Result<Operand> {
        if cursor.accept("{") {
            return cursor.list("}", |cursor| self.value(cursor)).map(Operand::Many);
        } else if cursor.accept("[") {
            let address = Operand::Address(self.value(cursor)?, self.constant(cursor.offset()?));
            return cursor.expect("]").map(|()| address);
        }
        let first = self.value(cursor)?;
        Ok(if cursor.accept("|") {
            Operand::Many(vec![first, self.value(cursor)?])
        } else {
            Operand::One(first)
        })
    }

    fn call(&mut self, cursor: &mut Cursor<'a>) -> Result<Op> {
        let results = cursor.group(|cursor| self.argument(cursor))?;
        cursor.accept(",");
        let name = cursor.take()?;
        let Some(Some(callee)) = self.routines.get(name).cloned() else {
            return cursor.refuse(format!("`{name}` is external, or the call is indirect"));
        };
        cursor.accept(",");
        let arguments = cursor.group(|cursor| self.argument(cursor))?;
        let fit =
            |a: &[Range<usize>], b: &[_]| a.iter().map(Range::len).eq(b.iter().map(Range::len));
        if !fit(&arguments, &callee.parameters) || !fit(&results, &callee.results) {
            return cursor.refuse("the call does not fit the function");
        }
        self.program.calls.push(Call { callee, arguments, results });
        Ok(Op::Call(self.program.calls.len() - 1))
    }

    fn argument(&mut self, cursor: &mut Cursor<'a>) -> Result<Range<usize>> {
        match self.symbol(cursor)? {
            Symbol::Local(_, place) => Ok(place),
            _ => cursor.refuse("expected a parameter"),
        }
    }

    /// `words` is the instruction's name, split at its dots.
    fn decode(&mut self, words: &[&str], operands: &[Operand]) -> Option<Decoded> {
        use Operand::{Many, One};
        let control = |op, count| Some((op, vec![], plain(operands, count)?));
        match (words, operands) {
            (["ret"], _) => control(Op::Return, 0),
            (["exit"], _) => control(Op::Exit, 0),
            (["trap"], _) => control(Op::Trap, 0),
            (["membar" | "fence", ..], _) => control(Op::Nothing, 0),
            (["bar" | "barrier", "sync"] | ["barrier", "sync", "aligned"], _) => {
                control(Op::Barrier, 1)
            }
            (["bar", "warp", "sync"], _) => control(Op::Warp(Exchange::Nothing), 1),
            (["vote" | "shfl", "sync", mode, _], [output, rest @ ..]) => {
                let (exchange, count) = Exchange::named(words[0], mode)?;
                let mut inputs = plain(rest, count)?;
                inputs.rotate_right(1);
                Some((Op::Warp(exchange), output.registers()?, inputs))
            }
            (["ld" | "st" | "atom" | "red", ..], _) => access(words, operands),
            (["mov", kind], [Many(parts), One(whole)]) if matches!(parts.len(), 2 | 4) => {
                let bits = 8 * bytes_of(kind)? / parts.len();
                Some((Op::Unpack(bits as u32), parts.clone(), vec![*whole]))
            }
            (["mov", kind], [One(whole), Many(parts)]) => {
                Some((Op::Compute(convert::pack(kind, parts.len())?), vec![*whole], parts.clone()))
            }
            (["cvta", to @ .., space, "u64"], [One(output), One(input)]) => {
                let window = Space::named(space)?.window();
                let shift =
                    self.constant(if to == ["to"] { window.wrapping_neg() } else { window });
                Some((
                    Op::Compute(|[a, b, ..]| a.wrapping_add(b)),
                    vec![*output],
                    vec![*input, shift],
                ))
            }
            (["cvt", modifiers @ .., to, from], [One(output), One(input)]) => {
                let (function, rounding) = convert::conversion(modifiers, to, from)?;
                Some((Op::Compute(function), vec![*output], vec![*input, self.constant(rounding)]))
            }
            ([stem @ .., kind], [One(output), rest @ ..]) => {
                if let Some((count, function)) = arithmetic::find(&stem.join("."), kind) {
                    return Some((Op::Compute(function), vec![*output], plain(rest, count)?));
                }
                let (name, sets) =
                    stem.strip_suffix(&["cc"]).map_or((stem, SINK), |it| (it, CARRY));
                let (count, function) = arithmetic::with_carry(&name.join("."), kind)?;
                let mut inputs = plain(rest, count)?;
                inputs.insert(0, if name[0].ends_with('c') { CARRY } else { self.constant(0) });
                Some((Op::Carry(function), vec![*output, sets], inputs))
            }
            _ => None,
        }
    }
}

/// `ld`, `st`, `atom` and `red`.
fn access(words: &[&str], operands: &[Operand]) -> Option<Decoded> {
    use Operand::{Address, One};
    let [name, modifiers @ .., kind] = words else { return None };
    let (bytes, signed) = (bytes_of(kind)? as u8, kind.starts_with('s'));
    let (mut access, mut operation) =
        (Access { space: Space::Generic, bytes, count: 1, signed }, None);
    for &word in modifiers {
        match word {
            "v2" => access.count = 2,
            "v4" if bytes < 8 => access.count = 4,
            "add" | "and" | "or" | "xor" | "min" | "max" | "exch" | "cas" => operation = Some(word),
            _ if ORDERINGS.contains(&word) => {}
            _ => access.space = Space::named(word)?,
        }
    }
    let values = |values: &Operand| values.registers().filter(|it| it.len() == access.count.into());
    let atomic = |operation, output, address: [Register; 2], rest| {
        let (count, function): Formula = match operation {
            // The order of threads would decide how a sum of floats is rounded.
            _ if kind.starts_with('f') || access.count > 1 => return None,
            "exch" => formula!(|_old: u64, new: u64| new),
            _ => arithmetic::find(operation, kind)?,
        };
        let inputs = [&address[..], &plain(rest, count - 1)?].concat();
        Some((Op::Atomic(access, function), vec![output], inputs))
    };
    match (*name, operation, operands) {
        ("ld", None, [to, Address(a, b)]) => Some((Op::Load(access), values(to)?, vec![*a, *b])),
        ("st", None, [Address(a, b), it]) => Some((Op::Store(access), values(it)?, vec![*a, *b])),
        ("atom", Some(op), [One(old), Address(a, b), rest @ ..]) => {
            atomic(op, *old, [*a, *b], rest)
        }
        ("red", Some(op), [Address(a, b), rest @ ..]) => atomic(op, SINK, [*a, *b], rest),
        _ => None,
    }
}
