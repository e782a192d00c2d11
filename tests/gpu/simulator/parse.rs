//! The top level of a module: its header, its variables and the outlines of its functions.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::tokens::{Cursor, Result, Token};

/// The size of a type such as `b32`.
pub fn bytes_of(name: &str) -> Option<usize> {
    match name.strip_prefix(['b', 'u', 's', 'f'])? {
        "8" => Some(1),
        "16" => Some(2),
        "32" => Some(4),
        "64" => Some(8),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub align: usize,
    pub bytes: usize,
    item_bytes: usize,
}

impl<'a> Variable<'a> {
    /// Reads what follows the name of a space, such as `.align 8 .b8 name[48]`.
    pub fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let align = if cursor.accept(".align") { Some(cursor.number()? as usize) } else { None };
        let Some(item_bytes) = cursor.take()?.strip_prefix('.').and_then(bytes_of) else {
            return cursor.refuse("unknown type");
        };
        // This alignment is that of what a parameter points to.
        if cursor.accept(".ptr") && cursor.accept(".align") {
            cursor.number()?;
        }
        let (name, align) = (cursor.take()?, align.unwrap_or(item_bytes));
        let mut bytes = item_bytes;
        if cursor.accept("[") {
            bytes = bytes.saturating_mul(cursor.number()? as usize);
            cursor.expect("]")?;
        }
        if !align.is_power_of_two() || align > 1 << 16 || bytes > 1 << 30 {
            return cursor.refuse("bad size or alignment");
        }
        Ok(Self { name, align, bytes, item_bytes })
    }
}

pub struct Function<'a> {
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub body: Cursor<'a>,
}

/// A `.global` or `.const` variable.
pub struct Data {
    pub range: Range<usize>,
    _storage: Vec<u8>,
}

#[derive(Default)]
pub struct Outline<'a> {
    /// The major version of the instruction set.
    pub version: i32,
    /// The compute capability that the module needs, times ten.
    pub target: i32,
    pub data: HashMap<&'a str, Data>,
    pub shared: Vec<Variable<'a>>,
    /// The functions that have a body.
    pub functions: BTreeMap<&'a str, Function<'a>>,
}

impl<'a> Outline<'a> {
    pub fn read(tokens: &'a [Token<'a>]) -> Result<Self> {
        let cursor = &mut Cursor { rest: tokens, line: 1 };
        cursor.expect(".version")?;
        let version = cursor.take()?.split_once('.').and_then(|(major, _)| major.parse().ok());
        cursor.expect(".target")?;
        let target = cursor.take()?.strip_prefix("sm_").and_then(|number| number.parse().ok());
        let Some((version, target)) = version.zip(target) else {
            return cursor.refuse("unknown version or target");
        };
        cursor.expect(".address_size")?;
        cursor.expect("64")?;
        let mut outline = Self { version, target, ..Self::default() };
        while !cursor.rest.is_empty() {
            match cursor.take()? {
                ".visible" | ".weak" | ";" => {}
                ".extern" if cursor.peek() == ".func" => {}
                word @ (".entry" | ".func") => outline.function(cursor, word == ".entry")?,
                ".global" | ".const" => outline.data(cursor)?,
                ".shared" => outline.shared.push(Variable::read(cursor)?),
                word => return cursor.refuse(format!("unknown directive `{word}`")),
            }
        }
        Ok(outline)
    }

    fn function(&mut self, cursor: &mut Cursor<'a>, is_kernel: bool) -> Result<()> {
        let parameter = |cursor: &mut Cursor<'a>| {
            cursor.expect(".param")?;
            Variable::read(cursor)
        };
        let (results, name) = (cursor.group(parameter)?, cursor.take()?);
        let parameters = cursor.group(parameter)?;
        cursor.accept(".noreturn");
        if cursor.accept(".maxnreg") {
            cursor.number()?;
        }
        if !cursor.accept(";") {
            cursor.expect("{")?;
            let body = cursor.block()?;
            self.functions.insert(name, Function { is_kernel, results, parameters, body });
        }
        Ok(())
    }

    fn data(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let Variable { name, align, bytes, item_bytes } = Variable::read(cursor)?;
        let mut storage = vec![0; bytes + align];
        let padding = storage.as_ptr().align_offset(align);
        let values = match cursor.accept("=") {
            true if cursor.accept("{") => cursor.list("}", |cursor| self.value(cursor))?,
            true => vec![self.value(cursor)?],
            false => Vec::new(),
        };
        if values.len() * item_bytes > bytes {
            return cursor.refuse("too many values");
        }
        for (item, value) in storage[padding..].chunks_mut(item_bytes).zip(values) {
            item.copy_from_slice(&value.to_le_bytes()[..item_bytes]);
        }
        let start = storage.as_mut_ptr() as usize + padding;
        self.data.insert(name, Data { range: start..start + bytes, _storage: storage });
        Ok(())
    }

    /// A number, or the address of earlier data.
    fn value(&self, cursor: &mut Cursor<'a>) -> Result<u64> {
        let generic = cursor.accept("generic") && cursor.accept("(");
        let Some(data) = self.data.get(cursor.peek()) else { return cursor.number() };
        cursor.take()?;
        if generic {
            cursor.expect(")")?;
        }
        Ok((data.range.start as u64).wrapping_add(cursor.offset()?))
    }
}
