//! Builds a kernel's program: scopes, declarations, labels and the functions that it calls.

use std::collections::HashMap;
use std::ops::Range;

use crate::memory::JUNK_WORD;
use crate::parse::{Outline, Variable};
use crate::program::{CARRY, Op, Program, Register, Routine, SINK, SPECIAL};
use crate::tokens::{Cursor, Refusal, Result};

const MAX_PARAMETER_BYTES: usize = 4096;
const MAX_LOCAL_BYTES: usize = 512 << 10;
const MAX_SHARED_BYTES: usize = 48 << 10;

#[derive(Clone)]
pub enum Symbol {
    Register(Register),
    Constant(u64),
    /// An address in local memory, and the bytes behind it.
    Local(u64, Range<usize>),
    /// The register that holds the place in the code.
    Label(Register),
    Table(usize),
}

pub struct Linker<'a> {
    outline: &'a Outline<'a>,
    pub program: Program,
    /// The functions reached so far. One that is still being linked has no routine.
    pub routines: HashMap<&'a str, Option<Routine>>,
    scopes: Vec<HashMap<String, Symbol>>,
    constants: HashMap<u64, Register>,
}

impl<'a> Linker<'a> {
    pub fn link(outline: &'a Outline<'a>, name: &'a str) -> Result<Self> {
        let mut linker = Self {
            outline,
            program: Program { registers: vec![0; CARRY as usize + 1], ..Program::default() },
            routines: HashMap::new(),
            scopes: vec![HashMap::new()],
            constants: HashMap::new(),
        };
        linker.define("_", Symbol::Register(SINK));
        for name in SPECIAL {
            linker.declare_register(name);
        }
        for (name, value) in [("tid", 0), ("ntid", 1), ("ctaid", 0), ("nctaid", 1)] {
            linker.define(&format!("%{name}.y"), Symbol::Constant(value));
            linker.define(&format!("%{name}.z"), Symbol::Constant(value));
        }
        linker.define("WARP_SZ", Symbol::Constant(32));
        linker.program.kernel = linker.function(name)?;
        let Program { kernel, local, shared, .. } = &linker.program;
        let parameters: usize = kernel.parameters.iter().map(Range::len).sum();
        for (space, bytes, limit) in [
            ("parameter", parameters, MAX_PARAMETER_BYTES),
            ("local", local.bytes, MAX_LOCAL_BYTES),
            ("shared", shared.bytes, MAX_SHARED_BYTES),
        ] {
            if bytes > limit && outline.functions[name].is_kernel {
                let reason = format!("{name} has {bytes} {space} bytes, and the limit is {limit}");
                return outline.functions[name].body.refuse(reason);
            }
        }
        Ok(linker)
    }

    /// Links a function's callees, and then the function.
    fn function(&mut self, name: &'a str) -> Result<Routine> {
        let function = &self.outline.functions[name];
        self.routines.insert(name, None);
        let statements = function.body.rest.split(|token| token.text == ";");
        let calls = statements.flat_map(|tokens| {
            tokens.iter().skip_while(|token| !matches!(token.text, "call" | "call.uni"))
        });
        for token in calls {
            match self.routines.get(token.text) {
                Some(None) => return Err(Refusal { line: token.line, reason: "recursion".into() }),
                None if self.outline.functions.contains_key(token.text) => {
                    self.function(token.text)?;
                }
                _ => {}
            }
        }
        let (start, frame) = (self.program.code.len(), self.program.local.bytes);
        self.scopes.push(HashMap::new());
        let parameters = function.parameters.iter().map(|it| self.declare_local(it)).collect();
        let results = function.results.iter().map(|it| self.declare_local(it)).collect();
        self.block(function.body)?;
        self.scopes.pop();
        self.emit(Op::Return, None, &[], &[], function.body.line);
        let routine =
            Routine { start, frame: frame..self.program.local.bytes, parameters, results };
        self.routines.insert(name, Some(routine.clone()));
        Ok(routine)
    }

    fn block(&mut self, mut cursor: Cursor<'a>) -> Result<()> {
        self.scopes.push(HashMap::new());
        self.declare_labels(cursor)?;
        while !cursor.rest.is_empty() {
            self.statement(&mut cursor)?;
        }
        self.scopes.pop();
        Ok(())
    }

    fn declare_labels(&mut self, mut cursor: Cursor<'a>) -> Result<()> {
        while let Ok(word) = cursor.take() {
            if word == "{" {
                cursor.block()?;
            } else if cursor.accept(":") {
                let label = self.register(0);
                if self.define(word, Symbol::Label(label)).is_some() {
                    return cursor.refuse("the label is defined twice");
                }
            }
        }
        Ok(())
    }

    fn statement(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = *cursor;
        match cursor.take()? {
            ";" => {}
            "{" => self.block(cursor.block()?)?,
            ".pragma" => while cursor.take()? != ";" {},
            ".local" | ".param" => _ = self.declare_local(&Variable::read(cursor)?),
            ".shared" => {
                let Variable { name, bytes, align, .. } = Variable::read(cursor)?;
                let (address, _) = self.program.shared.add(bytes, align);
                self.define(name, Symbol::Constant(address));
            }
            ".reg" => {
                cursor.take()?;
                cursor.list(";", |cursor| self.declare_registers(cursor))?;
            }
            name if cursor.accept(":") => {
                if cursor.accept(".branchtargets") {
                    let table = cursor.list(";", |cursor| self.label(cursor))?;
                    self.define(name, Symbol::Table(self.program.tables.len()));
                    self.program.tables.push(table);
                } else {
                    let label = self.label(&mut { start })?;
                    self.program.registers[label as usize] = self.program.code.len() as u64;
                }
            }
            _ => {
                *cursor = start;
                self.instruction(cursor)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &str, symbol: Symbol) -> Option<Symbol> {
        self.scopes.last_mut()?.insert(name.into(), symbol)
    }

    fn declare_local(&mut self, variable: &Variable) -> Range<usize> {
        let (address, place) = self.program.local.add(variable.bytes, variable.align);
        self.define(variable.name, Symbol::Local(address, place.clone()));
        place
    }

    /// Reads `name` or `name<count>`.
    fn declare_registers(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let name = cursor.take()?;
        if cursor.accept("<") {
            (0..cursor.number()?)
                .for_each(|index| self.declare_register(&format!("{name}{index}")));
            return cursor.expect(">");
        }
        self.declare_register(name);
        Ok(())
    }

    fn declare_register(&mut self, name: &str) {
        let register = self.register(JUNK_WORD);
        self.define(name, Symbol::Register(register));
    }

    fn register(&mut self, value: u64) -> Register {
        self.program.registers.push(value);
        self.program.registers.len() as Register - 1
    }

    pub fn constant(&mut self, value: u64) -> Register {
        let register = self.constants.get(&value).copied().unwrap_or_else(|| self.register(value));
        self.constants.insert(value, register);
        register
    }

    pub fn symbol(&mut self, cursor: &mut Cursor<'a>) -> Result<Symbol> {
        let name = cursor.take()?;
        if let Some(symbol) = self.scopes.iter().rev().find_map(|scope| scope.get(name)) {
            Ok(symbol.clone())
        } else if let Some(data) = self.outline.data.get(name) {
            Ok(Symbol::Constant(data.range.start as u64))
        } else if let Some(variable) = self.outline.shared.iter().find(|it| it.name == name) {
            // A kernel has only the shared variables that it names.
            let (address, _) = self.program.shared.add(variable.bytes, variable.align);
            self.scopes[0].insert(name.into(), Symbol::Constant(address));
            Ok(Symbol::Constant(address))
        } else {
            cursor.refuse(format!("`{name}` is no register, variable or label"))
        }
    }

    pub fn label(&mut self, cursor: &mut Cursor<'a>) -> Result<Register> {
        match self.symbol(cursor)? {
            Symbol::Label(register) => Ok(register),
            _ => cursor.refuse("expected a label"),
        }
    }
}
